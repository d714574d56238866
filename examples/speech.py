"""Speak to the robot through Whisper. The microphone needs the extra `speech`.

python examples/speech.py recording.wav
python examples/speech.py                  (press Enter, and speak for five seconds)
"""

import argparse
import sys
import threading
from collections.abc import Callable

import numpy as np
from client import MissionClient, report
from numpy.typing import NDArray
from scipy.io import wavfile
from scipy.signal import resample_poly

from fsttta_nav.action import RunMission
from fsttta_nav.msg import Ending

RATE, LONGEST_SECONDS = 16_000, 30  # what Whisper takes
LISTENING_SECONDS = 5
Sound = NDArray[np.float32]  # one channel at RATE, from -1 to 1


def read_wav(path: str) -> Sound:
    """Read a WAV file of any rate, sample size and number of channels."""
    rate, samples = wavfile.read(path)
    if not 0 < len(samples) <= LONGEST_SECONDS * rate:
        raise ValueError(f"{path} must hold between 0 and {LONGEST_SECONDS} seconds of sound")
    sound = samples.reshape(len(samples), -1).mean(axis=1)
    if samples.dtype.kind != "f":  # 8-bit samples have no sign
        sound = sound / 2 ** (8 * samples.itemsize - 1) - (samples.dtype.kind == "u")
    return resample_poly(sound, RATE, rate).astype(np.float32)


def record() -> Sound:
    """Listen to the default microphone."""
    import sounddevice

    return sounddevice.rec(LISTENING_SECONDS * RATE, RATE, channels=1, blocking=True)[:, 0]


def load_whisper(name: str) -> Callable[[Sound], str]:
    """Return a function from speech to its text, in the language in which it was spoken."""
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name, use_safetensors=True)

    def transcribe(sound: Sound) -> str:
        features = processor(sound, sampling_rate=RATE, return_tensors="pt").input_features
        tokens = model.generate(features, max_new_tokens=200)
        return processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()

    return transcribe


def tell(client: MissionClient, text: str) -> bool:
    """Give the navigator a text, and return whether it did what was asked."""
    print(f"heard: {text}", flush=True)
    result = client.run(RunMission.Goal(text=text))
    print(report(result), flush=True)
    return result.ending.reason == Ending.STOPPED


def main(words: list[str]) -> bool:
    """Carry out a recording, or else whatever is said until Ctrl-C."""
    parser = argparse.ArgumentParser(description="Speak to the robot.")
    parser.add_argument("wav", nargs="?", help="a recording, in place of the microphone")
    parser.add_argument("--model", default="openai/whisper-base", help="a name, or a folder")
    parser.add_argument("--namespace", default="")
    options = parser.parse_args(words)
    sound = read_wav(options.wav) if options.wav else None
    transcribe = load_whisper(options.model)
    with MissionClient(options.namespace) as client:
        if sound is not None:
            return tell(client, transcribe(sound))
        try:
            while True:  # each mission waits on its own thread, so that the next word can stop it
                input("Press Enter and speak. ")
                text = transcribe(record())
                threading.Thread(target=tell, args=(client, text), daemon=True).start()
        except (KeyboardInterrupt, EOFError):
            return True
        finally:
            client.run(RunMission.Goal(text="stop"))


if __name__ == "__main__":
    try:
        sys.exit(not main(sys.argv[1:]))
    except (OSError, ValueError, ImportError, KeyboardInterrupt) as error:
        sys.exit(str(error) or "the mission was cancelled")
