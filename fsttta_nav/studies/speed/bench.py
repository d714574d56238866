"""The speed benchmark. docs/speed.md says what each figure means."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from fsttta_nav.adaptation.fstta import Fstta
from fsttta_nav.adaptation.method import Frozen
from fsttta_nav.benchmarks.reporting.results import keep_earlier, prepare_folder
from fsttta_nav.files import write_json
from fsttta_nav.navigation.agent import Agent
from fsttta_nav.navigation.devices import choose_device, describe_computer
from fsttta_nav.navigation.loading import load_perception
from fsttta_nav.progress import track
from fsttta_nav.ros.convert.images import read_image_message
from fsttta_nav.settings import AgentSettings
from fsttta_nav.settings.studies import SpeedSettings
from fsttta_nav.studies.speed import growth
from fsttta_nav.studies.speed.full_duet import DuetWalk
from fsttta_nav.studies.speed.pipelines import Pipeline, PlainSight, read_messages
from fsttta_nav.studies.speed.stages import STAGES, time_stages
from fsttta_nav.studies.speed.stopwatch import Stopwatch

_RATIOS = {
    "pipeline_speedup": ("baseline", "accurate"),
    "fast_pipeline_speedup": ("baseline", "fast"),
    "fstta_overhead": ("duet_fstta", "duet_frozen"),
    "find_overhead": ("with_find", "without_find"),
    "seasoned_overhead": ("seasoned", "fresh"),
    "large_memory_overhead": ("large_memory", "small_memory"),
}


class SpeedBench:
    """Each part loads only what it times."""

    def __init__(self, settings: SpeedSettings, agent: AgentSettings) -> None:
        self._settings, self._out = settings, prepare_folder(settings.out)
        self._device, self._messages = (
            choose_device(agent.device),
            read_messages(settings.panoramas),
        )
        self._agent = agent.model_copy(update={"threads": agent.threads or torch.get_num_threads()})
        self._watch = Stopwatch(self._device)

    def run(self) -> dict[str, Any]:
        """Measure everything, and write and return the contents of results.json."""
        settings, watch = self._settings, self._watch
        self._weigh_the_whole_path()
        time_stages(watch, self._with("accurate"), self._messages, settings.pairs, self._device)
        interleave, agent = partial(watch.interleave, rounds=settings.pairs), self._agent
        interleave(self._pipelines(), label="pipelines")
        interleave(self._encoders(), label="FIND")
        interleave(self._duets(), label="DUET")
        ages = {"seasoned": settings.instructions, "fresh": 0}
        interleave({name: growth.seasoned(agent, each) for name, each in ages.items()}, label="age")
        sizes = {"large_memory": settings.places, "small_memory": settings.places // 10}
        memories = {name: growth.remembering(agent, each) for name, each in sizes.items()}
        interleave(memories, label="memory")
        ratios = {key: watch.ratio(*names) for key, names in _RATIOS.items()}
        results = {
            "format": 1,
            "ratios": {key: each["median"] for key, each in ratios.items()},
            "spread": ratios,
            "stages": {name: watch.summary(name) for name in STAGES}
            | {"message_to_waypoint": watch.summary("accurate")},
            "compared": {name: watch.summary(name) for pair in _RATIOS.values() for name in pair},
            "cosines": self._cosines() if settings.panoramas else None,
            "settings": settings.model_dump(mode="json", exclude={"out"}),
            "computer": describe_computer(self._device),
        }
        keep_earlier(self._out, ["results.json"])
        write_json(self._out / "results.json", results)
        return results

    def _with(self, precision: str, **changes: object) -> AgentSettings:
        return self._agent.model_copy(update={"precision": precision, **changes})

    def _weigh_the_whole_path(self) -> None:
        """Do so first, while the process holds nothing but one agent."""
        pipeline = Pipeline(Agent(self._with("accurate")))
        with self._watch.weighing("accurate"):
            for message in self._messages[:3]:
                pipeline(message)

    def _pipelines(self) -> dict[str, Callable[[int], object]]:
        def fed(pipeline: Pipeline, number: int) -> None:
            pipeline(self._messages[number % len(self._messages)])

        frozen = Agent(self._with("exact", use_camera=False, adapt="none"))
        pipelines = {"baseline": Pipeline(frozen, PlainSight(self._agent, self._device))}
        pipelines |= {each: Pipeline(Agent(self._with(each))) for each in ("accurate", "fast")}
        return {name: partial(fed, each) for name, each in pipelines.items()}

    def _encoders(self) -> dict[str, Callable[[int], object]]:
        plain, find = (
            load_perception(self._with("accurate", normalize=each), self._device)
            for each in ("none", "find")
        )
        views = plain.cut(read_image_message(self._messages[0]))
        return {
            "with_find": lambda _: find.encode(views),
            "without_find": lambda _: plain.encode(views),
        }

    def _duets(self) -> dict[str, Callable[[int], object]]:
        walk = DuetWalk(self._device)
        fstta, frozen = Fstta(walk.policy.adapted_parameters()), torch.no_grad()(walk.follow)
        return {
            "duet_fstta": lambda _: walk.follow(fstta),
            "duet_frozen": lambda _: frozen(Frozen()),
        }

    def _cosines(self) -> dict[str, float]:
        """Return each quick setting's mean cosine with float32, over all the panoramas' views."""
        exact, *quick = (
            load_perception(self._with(each, normalize="none"), self._device)
            for each in ("exact", "accurate", "fast")
        )
        cosines = []
        for message in track(self._messages, "cosines"):
            views = exact.cut(read_image_message(message))
            truth = exact.encoder(views)
            cosines.append([float((each.encoder(views) * truth).sum(1).mean()) for each in quick])
        accurate, fast = torch.tensor(cosines).mean(0).tolist()
        return {"accurate": round(accurate, 4), "fast": round(fast, 4)}
