import pytest

from fsttta_nav.errors import InputError
from fsttta_nav.language.amounts import read_move, read_sidestep, read_turn, read_wait
from fsttta_nav.language.plan import Move, Turn

DISTANCES = {
    "forward 1.5m": 1.5,
    "go .5 metres": 0.5,
    "fahr 2,5 Meter vor": 2.5,
    "move 1/2 metre": 0.5,
    "two and a half meters": 2.5,
    "a metre and a half": 1.5,
    "half a metre": 0.5,
    "three quarters of a metre": 0.75,
    "one point five metres": 1.5,
    "one point two five metres": 1.25,
    "twenty-five centimters": 0.25,
    "a hundred and twenty cm": 1.2,
    "a hundred and twenty three cm": 1.23,
    "ten feet": 3.048,
    "5 feet 6 inches": 1.6764,
    "a couple of steps": 1,
    "two more metres": 2,
    "forward two": 2,
    "step back": 0.5,
    "step back two metres": 2,
    "go forward": 1,
    "go forward a bit": 0.3,
    "avanza un poco": 0.3,
    "avance d'un mètre": 1,
    "un metro y medio": 1.5,
    "fünfundzwanzig Zentimeter": 0.25,
    "проедь полметра": 0.5,
    "向前走两米半": 2.5,
    "三十センチ進んで": 0.3,
}
ANGLES = {
    "turn left": 90,
    "turn rihgt": -90,
    "make a right": -90,
    "turn right around": 180,
    "turn left right now": 90,
    "turn slightly right": -20,
    "turn 45° clockwise": -45,
    "rotate counter-clockwise thirty": 30,
    "rotate -30 degrees": -30,
    "do a one eighty": 180,
    "make a quarter turn to the right": -90,
    "half a turn": 180,
    "do a full turn": 360,
    "dreh dich um": 180,
    "dreh dich um neunzig Grad nach rechts": -90,
    "gegen den Uhrzeigersinn": 90,
    "quatre-vingt-dix degrés à droite": -90,
    "fais demi-tour": 180,
    "da media vuelta": 180,
    "gira ciento ochenta grados": 180,
    "右转四十五度": -45,
    "反時計回りに90度": 90,
}
TIMES = {
    "wait 30s": 30,
    "wait a second": 1,
    "wait half an hour": 1800,
    "2 minutes and 10 seconds": 130,
    "warte eine halbe Minute": 30,
    "等五分钟": 300,
}


@pytest.mark.parametrize(("said", "metres"), DISTANCES.items())
def test_distances(said, metres):
    assert read_move(said, 1).metres == pytest.approx(metres)
    assert read_move(said, -1).metres == pytest.approx(-metres)


@pytest.mark.parametrize(("said", "degrees"), ANGLES.items())
def test_angles(said, degrees):
    assert read_turn(said).degrees == degrees


@pytest.mark.parametrize(("said", "seconds"), TIMES.items())
def test_times(said, seconds):
    assert read_wait(said).seconds == seconds


def test_a_sidestep_turns_first():
    assert read_sidestep("move 2 m to the right") == (Turn(-90), Move(2))


@pytest.mark.parametrize(
    "said",
    [
        "forward umpteen metres",
        "forward 3 furlongs",
        "forward three furlongs",
        "forward for 3 seconds",
        "forward 1e9 m",
        "forward 1/0 m",
        "forward 5 km",
        "forward two thousand and five metres",
        "forward two or three metres",
    ],
)
def test_a_distance_is_never_guessed(said):
    with pytest.raises(InputError):
        read_move(said, 1)


@pytest.mark.parametrize(
    "said",
    ["turn", "turn left right", "turn left turn left", "turn north", "turn left 9000 degrees"],
)
def test_a_turn_is_never_guessed(said):
    with pytest.raises(InputError):
        read_turn(said)
