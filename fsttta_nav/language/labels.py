"""What the network says of a text: its kind, and the role of each stretch of words."""

from dataclasses import dataclass

KINDS = (
    "steps",  # finds, moves and so on, which the spans give
    "wish",
    "route",
    "errand",  # a room, and a job to do in it
    "prohibition",
    "stop",
    "pause",
    "resume",
    "chatter",
    "unable",  # a request that needs more than driving
)
ROLES = (
    "target",
    "detail",  # the thing meant, within the target before it
    "wish",
    "avoid",
    "name",
    "forward",
    "backward",
    "sideways",
    "turn",
    "wait",
    "return",
    "explore",
)
SOUGHT = ("target", "detail")  # the roles that say what to look for
# When a step is done: where it was said, before the step said before it, or before all others.
ORDERS = ("as_said", "early", "first")

# A word's tag is 0 outside any span, 1 + 2r where a span of role r begins, and 2 + 2r within one.
TAG_COUNT = 1 + 2 * len(ROLES)


@dataclass(frozen=True)
class Span:
    """The characters `start` to `end` of a text, and what they are."""

    role: str
    start: int
    end: int
    order: str = "as_said"
    confidence: float = 1.0


@dataclass(frozen=True)
class Reading:
    """The network's view of one text."""

    text: str
    kinds: dict[str, float]  # the probability of each kind
    spans: tuple[Span, ...]
    left_out: tuple[str, ...] = ()
    is_whole: bool = True  # false if the text is so long that only its opening was read

    def said(self, span: Span) -> str:
        """Return a span's words."""
        return self.text[span.start : span.end]
