import pytest

from fsttta_nav.language.plan import Pause, Resume, Stop
from fsttta_nav.language.stop_words import control_of

STOPS = """stop stop!!|robot please stop now|no wait stop|STOOOOP|Don\u2019t move!|whoa whoa whoa
Stop, you'll hit the cat|stop there's a step|Could you stop, please?|cancel the mission|\ufeffstop\r
Bleib sofort stehen!|¡Detente!|Arrête-toi tout de suite|arrete|fermati subito|Стой!
快停下来
止まってください|멈춰|रुको|\uff33\uff34\uff2f\uff30|Stop! Go to the kitchen instead.
go to the lab, no, stop
stop driving forward two metres|please stop turning left|cancel the trip to the lab
you're going to hit the wall|mind the cat|hör auf dich zu drehen|deja de girar|arrête de reculer
smetti di girare|pare de andar|stop met draaien|перестань поворачивать
停止左转|前に進むのをやめて
para já|arrête vite|стой быстро|there is glass everywhere!|там лестница!
my foot is under the wheel|The ramp is broken!"""
OTHERS = """stop at the lift|find the stop sign|don't stop|do not stop|não pare|не стой
不要停|never stop
Stop, at the second door|stop by the kitchen|go to the bus stop|Walk down the hall. Stop.|thank you
wait 30 seconds
wait by the door|continue down the hall|no continue|stay out of the kitchen
去停车场
Wait, go to the kitchen|please||?!|go ahead two metres|para la cocina
keep going? no|keep going?|stop for 5 seconds|stop right by the door|don't go into the lab
the printer is broken, find another!|find the broken chair!
there is a mop in the shed|there's a mop in the shed, find it!|find the box under the wheel"""


def cases(listing):
    return listing.replace("\n", "|").split("|")


@pytest.mark.parametrize("text", cases(STOPS))
def test_a_stop_is_a_stop(text):
    assert control_of(text) == Stop()


@pytest.mark.parametrize("text", cases(OTHERS))
def test_other_text_is_left_to_the_model(text):
    assert control_of(text) is None


@pytest.mark.parametrize(
    "text", ["wait", "Hang on a sec.", "stop for a moment", "等一下", "warte mal"]
)
def test_a_pause_keeps_the_mission(text):
    assert control_of(text) == Pause()


@pytest.mark.parametrize("text", ["OK, carry on", "you can continue now", "mach weiter", "继续"])
def test_resuming(text):
    assert control_of(text) == Resume()


def test_a_stop_held_down_on_the_keyboard_is_a_stop_and_a_long_resume_is_not_trusted():
    assert control_of("stop " * 5000) == Stop()
    assert control_of("go on " * 100 + "to the kitchen") is None
