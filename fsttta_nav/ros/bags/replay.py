"""Running agents over a bag's script, one decision after another, and reporting on them."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np
from pydantic import ValidationError

from fsttta_nav.benchmarks.reporting.results import prepare_folder
from fsttta_nav.benchmarks.scoring.metrics import average
from fsttta_nav.errors import InputError, one_line
from fsttta_nav.files import write_atomically, write_json
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.devices import warn_of_fallback
from fsttta_nav.navigation.reports import AgentDescription
from fsttta_nav.navigation.state_file import restore
from fsttta_nav.records import Decision, MoveResult
from fsttta_nav.ros import topics
from fsttta_nav.ros.bags.agreement import Choice, History
from fsttta_nav.ros.bags.contents import Contents
from fsttta_nav.ros.bags.replayed_decisions import ReplayedDecision, read_truths, score_verdicts
from fsttta_nav.ros.bags.scenes import Scene
from fsttta_nav.ros.bags.script import load, write_script
from fsttta_nav.ros.convert.from_messages import NANOSECONDS
from fsttta_nav.ros.inputs.localization import Fix
from fsttta_nav.ros.inputs.snapshot import Snapshot
from fsttta_nav.settings import NodeSettings, parse_settings
from fsttta_nav.settings.evaluation import ReplaySettings
from fsttta_nav.settings.parsing import dotted

FORMAT = 1
_OPEN_LOOP = "The replay is open loop: the robot went where it was driven, whatever was decided."

Watcher = Callable[[str, Decision, Fix, Agent], None]


def replay(
    options: ReplaySettings, given: Mapping[str, object], watch: Watcher | None = None
) -> None:
    """Replay with the bag's own settings and `given` laid over them, and write the report."""
    contents = Contents(options.bag, options.remap)
    recorded = _recorded_agent(contents)
    plans = [
        _settings(recorded, given, method) for method in dict.fromkeys(options.methods or [""])
    ]
    scenes, history = write_script(contents, plans[0], options), History(contents, plans[0])
    out, verdicts, methods = prepare_folder(options.out), [], {}
    for settings in plans:
        run = _Run(contents, history, settings, watch)
        if recorded and recorded.policy.sha256 != run.agent.description.policy.sha256:
            contents.storage.warn("the bag was recorded with other weights than these")
        methods[settings.adapt] = run.play(scenes)
        verdicts += run.verdicts
    report = {"format": FORMAT, "bag": str(options.bag), "methods": methods}
    lines = (json.dumps({"format": FORMAT} | asdict(each)) + "\n" for each in verdicts)
    write_atomically(out / "decisions.jsonl", "".join(lines).encode())
    write_json(
        out / "results.json",
        report | {"warnings": list(contents.storage.warnings), "caveats": [_OPEN_LOOP]},
    )
    for name, summary in methods.items():
        figures = {f"agreement with the {key}": each for key, each in summary["agreement"].items()}
        figures |= {key.upper(): each for key, each in (summary["metrics"] or {}).items()}
        words = "".join(f", {key} {each:.1f}" for key, each in figures.items() if each is not None)
        print(f"{name}: {summary['decisions']} decisions{words}; report in {out}", flush=True)


def _recorded_agent(contents: Contents) -> AgentDescription | None:
    for _, message in contents.messages(topics.CONFIGURATION):
        try:
            return AgentDescription.model_validate_json(message.data)
        except ValidationError as error:
            contents.storage.warn(f"the bag's configuration is not used: {one_line(error)}")
    return None


def _settings(
    recorded: AgentDescription | None, given: Mapping[str, object], method: str
) -> NodeSettings:
    given = dict(given) | ({"adapt": method} if method else {})
    values: dict[str, Any] = {}
    if recorded is not None:
        values = dotted(recorded.settings.model_dump(exclude={"device"})) | {
            "threads": recorded.threads
        }
        if any(given.get(name, values[name]) != values[name] for name in ("adapt", "preset")):
            values = {name: each for name, each in values.items() if not name.startswith("fstta.")}
    return parse_settings(NodeSettings, values | given)


class _Run:
    """One agent's pass over the script."""

    def __init__(
        self, contents: Contents, history: History, settings: NodeSettings, watch: Watcher | None
    ) -> None:
        self._contents, self._history, self._settings, self._watch = (
            contents,
            history,
            settings,
            watch,
        )
        self.agent = Agent(settings)
        warn_of_fallback(settings.device)
        for _, state in contents.messages(topics.LEARNED_STATE):
            try:
                restore(self.agent, bytes(state.data), "the bag's learned state")
            except InputError as error:
                contents.storage.warn(f"{settings.adapt} starts from the source: {error}")
        self.verdicts: list[ReplayedDecision] = []
        self._failure = "the bag holds no decision's inputs"

    def play(self, scenes: list[Scene]) -> dict[str, Any]:
        looks, truths, scores = load(self._contents, scenes), read_truths(self._contents), []
        for scene in scenes:
            verdicts = list(self._play_scene(scene, looks))
            self.verdicts += verdicts
            if verdicts and truths[scene.instruction.id]:
                scores.append(score_verdicts(truths[scene.instruction.id].popleft(), verdicts))
        if not self.verdicts:
            raise InputError(f"no decision could be made: {self._failure}")
        seconds = [each.seconds for each in self.verdicts]
        return {
            "instructions": len(scenes),
            "decisions": len(self.verdicts),
            "agreement": {
                "waypoints": _per_cent([each.agrees_with_waypoint for each in self.verdicts]),
                "path": _per_cent([each.agrees_with_path for each in self.verdicts]),
            },
            "entropy": float(np.mean([each.entropy for each in self.verdicts])),
            "latency": {"median": np.median(seconds), "p95": np.percentile(seconds, 95)},
            "metrics": average(scores) if scores else None,
            "updates": asdict(self.agent.adaptation()),
            "agent": self.agent.description.model_dump(
                mode="json", exclude={"policy": {"concepts"}}
            ),
        }

    def _play_scene(self, scene: Scene, looks: Iterator[Snapshot]) -> Iterator[ReplayedDecision]:
        agent, followed, steps = self.agent, True, 0
        self._catch_up(scene.before)
        agent.start(scene.instruction)
        ends = [*(moment.look.fix.stamp for moment in scene.moments[1:]), scene.end_stamp]
        for moment, until in zip(scene.moments, ends, strict=False):
            look = next(looks)
            self._catch_up(moment.before)
            if steps == self._settings.max_decisions:  # the drive outlasts an instruction
                agent.finish(scene.ending)
                agent.start(scene.instruction)
            began = time.perf_counter()
            try:
                last_move = moment.last_move if followed else MoveResult.DIVERTED
                decision = agent.step(look.sensors(self._settings.camera, last_move))
            except InputError as error:
                self._failure, followed = one_line(error), False
                self._contents.storage.warn(f"a decision could not be made: {self._failure}")
                continue
            seconds, steps = time.perf_counter() - began, decision.step + 1
            recorded, pose = self._history.recorded(moment), look.fix.transform.pose()
            agrees = recorded.matches(Choice.of(decision)) if recorded else None
            followed = bool(agrees) and not decision.final
            verdict = ReplayedDecision(
                self._settings.adapt,
                scene.instruction.id,
                scene.instruction.text,
                decision.step,
                look.fix.stamp / NANOSECONDS,
                (*pose.position, pose.yaw),
                moment.at_rest,
                [place.position for place in decision.route],
                decision.ending and decision.ending.value,
                decision.confidence,
                decision.entropy,
                round(seconds, 4),
                agrees,
                self._history.was_driven(moment, decision, until),
            )
            print(verdict, flush=True)
            if self._watch is not None:
                self._watch(scene.instruction.id, decision, look.fix, agent)
            yield verdict
        self._catch_up(scene.before_the_end)
        agent.finish(scene.ending)

    def _catch_up(self, events: Sequence[Any]) -> None:
        agent = self.agent
        for event in events:
            if event.kind == event.RESET:
                agent.reset()
            elif event.kind == event.UNMAPPED:
                agent.forget_places()
            else:
                with suppress(InputError):  # the node refused it too, or feedback is now off
                    agent.report(event.instruction_id, event.kind == event.SUCCEEDED)


def _per_cent(answers: list[bool | None]) -> float | None:
    known = [each for each in answers if each is not None]
    return 100 * sum(known) / len(known) if known else None
