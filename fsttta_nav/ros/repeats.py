"""Telling a text that is published again and again from one that is said anew."""


class RepeatFilter:
    """A text is a repeat if it comes again within `window` seconds. A stop word never is."""

    def __init__(self, window: float) -> None:
        self.window = window
        self._last: tuple[str, float] | None = None  # a text, and when it was heard
        # A text that keeps coming must not set the robot off again as soon as someone says stop.
        self._streamed: tuple[str, float] | None = None

    def is_repeat(self, text: str, seconds: float, is_control: bool) -> bool:
        """Note a text and its time, and return whether it is to be passed over."""
        repeated = not is_control and any(
            each and each[0] == text and seconds - each[1] < self.window
            for each in (self._last, self._streamed)
        )
        self._last = text, seconds
        if repeated:
            self._streamed = self._last
        return repeated
