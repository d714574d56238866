"""How far, which way and how long: the moves, turns and waits that some words ask for.

An amount that is said but cannot be read is refused, and never replaced by a default.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from fsttta_nav.errors import InputError
from fsttta_nav.language.numbers import (
    AND_A_HALF,
    ARTICLES,
    DIGITS,
    number_ending,
    spelt_numbers,
)
from fsttta_nav.language.plan import Move, Turn, Wait
from fsttta_nav.language.words import phrases, words_of

Words = tuple[str, ...]


def _units(listings: Mapping[float, str]) -> dict[Words, float]:
    return {unit: size for size, listing in listings.items() for unit in phrases(listing)}


_METRES = _units({
    1: "m, metre, metres, meter, meters, metern, metro, metros, metri, метр, метра, метров, 米, "
    "公尺, メートル",
    0.01: "cm, cms, centimetre, centimetres, centimeter, centimeters, zentimeter, centimetro, "
    "centimetros, centimetri, см, сантиметр, сантиметра, сантиметров, 厘米, 公分, センチ",
    0.001: "mm, millimetre, millimetres, millimeter, millimeters, milimetros, millimetri, 毫米",
    1000: "km, kilometre, kilometres, kilometer, kilometers, kilometros, chilometri, км, "
    "километр, километра, километров, 公里, 千米, キロ",
    0.0254: "inch, inches, pulgadas, pouces",
    0.3048: "ft, foot, feet, fuß, pies, pieds",
    0.9144: "yd, yard, yards",
    1609.344: "mile, miles, meilen, millas",
    0.5: "step, steps, pace, paces, schritt, schritte, paso, pasos, pas, passo, passi, passos, "
    "stap, stappen, шаг, шага, шагов, 步, 歩",
})  # fmt: skip
_DEGREES = _units({
    1: "deg, degs, degree, degrees, grad, grado, grados, degré, degrés, gradi, grau, graus, "
    "graden, градус, градуса, градусов, 度",
    180 / math.pi: "rad, radian, radians",
    360: "turns, circle, circles, revolution, revolutions, rotation, rotations, tours, "
    "圈, 周",
})  # fmt: skip
_SECONDS = _units({
    1: "s, sec, secs, second, seconds, sekunde, sekunden, segundo, segundos, seconde, secondes, "
    "secondo, secondi, seconden, секунда, секунду, секунды, секунд, 秒",
    0.001: "ms, milliseconds",
    60: "m, min, mins, minute, minutes, minuten, minuto, minutos, minuti, minuut, минута, минуту, "
    "минуты, минут, 分",
    3600: "h, hr, hrs, hour, hours, stunde, stunden, hora, horas, heure, heures, ora, ore, uur, "
    "час, часа, часов, 小时, 時間",
    86400: "day, days, tag, tage, días, jours, 天",
})  # fmt: skip
_LEFT = phrases(
    "left, lfet, letf, "
    "counterclockwise, anticlockwise, counter clockwise, anti clockwise, ccw, links, "
    "linksom, linksaf, gegen den uhrzeigersinn, izquierda, antihorario, anti horário, gauche, "
    "antihoraire, sinistra, antiorario, esquerda, налево, влево, против часовой, 左, 逆时针, 反時計"
)
_RIGHT = phrases(
    "right, rihgt, rigth, rigt, rite, write, "
    "clockwise, cw, rechts, rechtsom, rechtsaf, uhrzeigersinn, derecha, horario, droite, "
    "horaire, destra, orario, direita, направо, вправо, по часовой, 右, 顺时针, 時計"
)
_NO_SIDE = phrases("right now, right away, right around, right round, right here, right there")
_TURN_SIZES = _units({
    360: "full turn, full circle, full rotation, complete turn, in a circle, full spin",
    180: "around, round, about face, about turn, u turn, uturn, half turn, half a turn, other way, "
    "opposite, behind, turn back, dich um, sich um, umdrehen, wende, wenden, vuelta, demi tour, "
    "retourne toi, retournez vous, girati, voltati, inversione, meia volta, vire se, je om, "
    "keer om, omdraaien, развернись, разворот, кругом, "
    "转身, 掉头, 向后转, 转过, 振り向, 後ろ, ターン",
})  # fmt: skip
_QUARTER = phrases("quarter, quart, cuarto, quarto, vierteldrehung")
_A_LITTLE = phrases(
    "bit, little, slightly, slight, touch, tad, smidge, inch, bisschen, etwas, stück, leicht, "
    "poco, peu, légèrement, po, pouco, stukje, beetje, немного, чуть, 一点, 稍微, 少し, ちょっと"
)
# Without a number before it, each of these means one of it: "step back", "метр вперёд".
_ONE_IMPLIED = phrases("step, метр, минуту, секунду, шаг")
_SPLIT_HALF = re.compile("пол(?=метра|минуты|часа)")
_SHORTEST_MISSPELT = 5

DEFAULT_METRES, FEW_METRES = 1.0, 0.3
DEFAULT_DEGREES, FEW_DEGREES = 90.0, 20.0
DEFAULT_SECONDS = 5.0


@dataclass(frozen=True)
class _Phrase:
    said: str
    words: Words

    @staticmethod
    def of(said: str) -> "_Phrase":
        parts = DIGITS.split(_SPLIT_HALF.sub("half ", said.replace("°", " deg").replace("½", ".5")))
        # Every second part is a number, which keeps its point and its sign.
        words = [w for i, part in enumerate(parts) for w in ([part] if i % 2 else words_of(part))]
        return _Phrase(said, tuple(words))

    def has(self, listed: frozenset[Words]) -> bool:
        return any(_ends(self.words, phrase) for phrase in listed)

    def unreadable(self, what: str) -> InputError:
        return InputError(f'it cannot tell {what} is meant by "{self.said}"')


def read_move(said: str, sign: int) -> Move:
    """Read a straight move; `sign` is 1 for forwards and -1 for backwards."""
    phrase = _Phrase.of(said)
    metres = _amount(phrase, _METRES, "how far")
    if metres is None:
        metres = FEW_METRES if phrase.has(_A_LITTLE) else DEFAULT_METRES
    return Move(round(-abs(metres) if sign < 0 else metres, 4))


def read_sidestep(said: str) -> tuple[Turn, Move]:
    """Read a move to one side, which a wheeled robot makes by turning first."""
    phrase = _Phrase.of(said)
    if not (side := _side(phrase)):
        raise phrase.unreadable("which way")
    return Turn(90.0 * side), read_move(said, 1)


def read_turn(said: str) -> Turn:
    """Read a turn. An angle without a side is to the left."""
    phrase = _Phrase.of(said)
    side, degrees = _side(phrase), _amount(phrase, _DEGREES, "what angle")
    if degrees is None:
        sizes = [size for words, size in _TURN_SIZES.items() if _ends(phrase.words, words)]
        if phrase.has(_QUARTER):
            degrees = 90.0
        elif sizes and (not side or max(sizes) == 360 or phrase.has(phrases("half, around"))):
            degrees = float(max(sizes))
        elif side:
            degrees = FEW_DEGREES if phrase.has(_A_LITTLE) else DEFAULT_DEGREES
        else:
            raise phrase.unreadable("which way")
    return Turn(round(degrees * (side or 1), 2))


def read_wait(said: str) -> Wait | None:
    """Read a wait; None if it says no time."""
    seconds = _amount(_Phrase.of(said), _SECONDS, "how long")
    return None if seconds is None else Wait(round(seconds, 3))


def _ends(words: Words, phrase: Words) -> list[int]:
    """Return where each occurrence of a phrase ends."""
    ends = range(len(phrase), len(words) + 1)
    return [end for end in ends if words[end - len(phrase) : end] == phrase]


def _side(phrase: _Phrase) -> int:
    """Return 1 for left, -1 for right, and 0 if neither is said."""
    left = {end for each in _LEFT for end in _ends(phrase.words, each)}
    right = {end for each in _RIGHT for end in _ends(phrase.words, each)} - left
    idioms = {end - 1 for each in _NO_SIDE for end in _ends(phrase.words, each)}
    named = [phrase.words[end - 1] for end in left | (right - idioms)]
    if (left and right - idioms) or len(set(named)) < len(named):  # two turns read as one
        raise phrase.unreadable("which way")
    if left or not right:
        return int(bool(left))
    return 0 if right <= idioms and phrase.has(phrases("around, round")) else -1


def _amount(phrase: _Phrase, units: dict[Words, float], what: str) -> float | None:
    """Add up the numbers and their units; None if the phrase has none."""
    words, amounts, used = _respelt(phrase.words, units), [], set[int]()
    for unit in sorted(units, key=len, reverse=True):
        for end in _ends(words, unit):
            if end - 1 in used:
                continue
            number = number_ending(words[: end - len(unit)])
            if number is None:
                if unit not in _ONE_IMPLIED | _A_LITTLE:
                    raise phrase.unreadable(what)
                continue
            value, start = number
            for half in AND_A_HALF:  # "a metre and a half"
                if words[end : end + len(half)] == half:
                    value, end = value + 0.5, end + len(half)
            amounts.append(value * units[unit])
            used.update(range(start, end))
    for end in range(len(words), 0, -1):
        if end - 1 in used or not (number := number_ending(words[:end])):
            continue
        value, start = number
        is_digits = DIGITS.fullmatch(words[end - 1])
        if not amounts and (value >= 5 if units is _DEGREES else end == len(words) and value >= 1):
            if is_digits or words[end - 1] not in ARTICLES:  # "turn 45 left", "forward two"
                amounts.append(value)
                used.update(range(start, end))
        elif is_digits or value >= 2:
            raise phrase.unreadable(what)
    if not amounts and any(letter.isdigit() for letter in phrase.said):
        raise phrase.unreadable(what)
    implied = [units[unit] for unit in _ONE_IMPLIED & units.keys() if _ends(words, unit)]
    return sum(amounts) if amounts else min(implied, default=None)


def _respelt(words: Words, units: dict[Words, float]) -> Words:
    """Put right a unit that has one slip in it."""
    known = [unit[0] for unit in units if len(unit[0]) >= _SHORTEST_MISSPELT]

    def nearest(word: str) -> str:
        if len(word) < _SHORTEST_MISSPELT or word in spelt_numbers():
            return word
        match = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=1)
        return match[0] if match else word

    return tuple(map(nearest, words))
