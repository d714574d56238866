"""From what the network read in a text to a plan, or to the target of a search."""

from dataclasses import dataclass

from fsttta_nav.errors import InputError
from fsttta_nav.language.amounts import (
    DEFAULT_SECONDS,
    read_move,
    read_sidestep,
    read_turn,
    read_wait,
)
from fsttta_nav.language.checks import is_negated, require_supported
from fsttta_nav.language.labels import SOUGHT, Reading, Span
from fsttta_nav.language.plan import (
    Explore,
    Find,
    Follow,
    Name,
    Pause,
    Plan,
    Resume,
    Return,
    Step,
    Stop,
    Wait,
)

# Halting on a mistake costs little, and moving on one costs much.
_LEAST_TO_HALT = 0.35
_LEAST_TO_MOVE = 0.6
_MOST_PROHIBITION = 0.15  # above this it moves only if it knows what is prohibited
_LEAST_TO_RESUME = 0.8
_LEAST_SPAN_CONFIDENCE = 0.5
# A route or an errand that is split into searches loses its sense.
_LEAST_FOR_ROUTE, _LEAST_FOR_ERRAND = 0.4, 0.25
_LONGEST_ERRAND = 8  # words of room and thing; a longer errand goes to the policy whole
_MOVING_KINDS = ("steps", "wish", "route", "errand")


@dataclass(frozen=True)
class Target:
    """What a search looks for, in the words and the language in which it was said."""

    text: str
    is_route: bool = False  # the text describes a way, turn by turn, and is given whole
    is_wish: bool = False  # the text states a need, and names no place or thing


def plan_of(reading: Reading) -> Plan:
    """Make the plan. Raises InputError if an amount is unreadable or past a limit."""
    kinds = reading.kinds
    if kinds["stop"] + kinds["pause"] >= _LEAST_TO_HALT:
        return Plan((Stop() if kinds["stop"] >= kinds["pause"] else Pause(),))
    if kinds["resume"] >= _LEAST_TO_RESUME:
        return Plan((Resume(),))
    avoid = _said(reading, "avoid")
    if sum(kinds[kind] for kind in _MOVING_KINDS) < _LEAST_TO_MOVE:
        return _refusal(reading)
    if kinds["prohibition"] > _MOST_PROHIBITION and not avoid:
        return _refusal(reading)
    kind = max(_MOVING_KINDS, key=kinds.__getitem__)
    if kind == "route" or kinds["route"] >= _LEAST_FOR_ROUTE:
        return Plan((Follow(reading.text),), avoid)
    if kind == "errand" or kinds["errand"] >= _LEAST_FOR_ERRAND:
        sought = ", ".join(_said(reading, *SOUGHT))
        is_short = 0 < len(sought.split()) <= _LONGEST_ERRAND and reading.is_whole
        step = Find(sought) if is_short else Follow(reading.text)
        return Plan((step,), avoid, left_out=reading.left_out)
    if not reading.is_whole:
        raise InputError("it is too long to be read as steps; give it in parts")
    if kind == "wish" and not _said(reading, *SOUGHT):
        return Plan((Find(target_in(reading).text, is_wish=True),), avoid)
    require_supported(reading)
    steps = _steps(reading)
    if not steps:
        return Plan(avoid=avoid, refusal=None if avoid else "it names nowhere to go")
    return Plan(steps, avoid, left_out=reading.left_out)


def target_in(reading: Reading) -> Target:
    """Pull out what is sought; the whole text if nothing is."""
    if max(reading.kinds, key=reading.kinds.__getitem__) == "route":
        return Target(reading.text, is_route=True)
    if sought := _said(reading, *SOUGHT):
        return Target(", ".join(sought))
    if wishes := [span for span in reading.spans if span.role == "wish"]:
        return Target(reading.text[wishes[0].start : wishes[-1].end], is_wish=True)
    is_proposal = not reading.spans and "let's go" in reading.text.lower()
    return Target(reading.text, is_wish=is_proposal or reading.kinds["wish"] >= 0.5)


def _said(reading: Reading, *roles: str) -> tuple[str, ...]:
    """Return the words of the spans of some roles, each once."""
    return tuple(dict.fromkeys(reading.said(span) for span in reading.spans if span.role in roles))


def _refusal(reading: Reading) -> Plan:
    likeliest = max(reading.kinds, key=reading.kinds.__getitem__)
    if likeliest == "prohibition" and (avoid := _said(reading, "avoid") or _said(reading, *SOUGHT)):
        return Plan(avoid=avoid)
    if likeliest == "unable":
        return Plan(refusal="it asks for something other than going to a place")
    if likeliest == "chatter":
        return Plan(refusal="it is not an instruction")
    return Plan(refusal="it is unclear; say where to go, or what to look for")


def _steps(reading: Reading) -> tuple[Step, ...]:
    groups: list[tuple[str, list[Step]]] = []  # each span's order, and its steps
    for span in reading.spans:
        said = reading.said(span)
        if span.role in ("avoid", "wish") or is_negated(reading, span):
            continue
        if span.confidence < _LEAST_SPAN_CONFIDENCE:
            raise InputError(f'it is unclear what is meant by "{said}"')
        last = groups[-1][1] if groups else []
        find = last[-1] if last and isinstance(last[-1], Find) else None
        # "Fetch the cup from the kitchen" is one search, whatever the tags say.
        is_one_job = any(find and find.target in job and said in job for job in reading.left_out)
        if find and (span.role == "detail" or (span.role == "target" and is_one_job)):
            last[-1] = Find(f"{find.target}, {said}")
        elif find and said.lower() == "back":  # "to the kitchen and back"
            groups.append((span.order, [Return()]))
        else:
            groups.append((span.order, _steps_of(span, said, is_alone=len(reading.spans) == 1)))
    first = [steps for order, steps in groups if order == "first"]
    others: list[list[Step]] = []
    for order, steps in groups:
        if order != "first":
            others.insert(-1 if order == "early" else len(others), steps)
    return tuple(step for steps in (*first, *others) for step in steps)


def _steps_of(span: Span, said: str, is_alone: bool) -> list[Step]:
    match span.role:
        case "forward" | "backward":
            return [read_move(said, 1 if span.role == "forward" else -1)]
        case "sideways":
            return [*read_sidestep(said)]
        case "turn":
            return [read_turn(said)]
        case "wait":
            return [read_wait(said) or (Pause() if is_alone else Wait(DEFAULT_SECONDS))]
        case "return":
            return [Return()]
        case "explore":
            return [Explore()]
        case "name":
            return [Name(said)]
    return [Find(said)]
