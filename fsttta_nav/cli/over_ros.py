"""The navigator and a partner, such as the bridge, as two processes, apart from any robot."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from fsttta_nav.errors import InputError
from fsttta_nav.settings.parsing import dotted

_POLL_SECONDS = 0.1
_EXIT_SECONDS = 20.0
_DOMAINS = range(1, 101)  # these use no ephemeral ports on Linux


def missing_ros() -> str | None:
    """Say what the nodes lack here, if anything."""
    if find_spec("rclpy") is None:
        return "ROS 2; source it, or install this package's `ros` extra"
    if find_spec("fsttta_nav.msg") is None:
        return "the package's messages; install it with pip or colcon"
    return None


def run_beside_navigator(
    parameters: dict[str, Any], partner: str, settings: Callable[[int], BaseModel]
) -> int:
    """Run both nodes until one exits, and return the exit status for the command.

    `settings` takes the navigator's process id, and gives the partner's settings.
    """
    if missing := missing_ros():
        raise InputError(f"the nodes need {missing}")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        for number in (signal.SIGINT, signal.SIGTERM):  # either must stop the nodes too
            cleanup.callback(
                signal.signal, number, signal.signal(number, signal.default_int_handler)
            )
        navigator = _start("navigator", parameters, Path(folder))
        cleanup.callback(_stop, navigator)
        own = settings(navigator.pid).model_dump(mode="json", exclude_none=True)
        other = _start(partner, own, Path(folder))
        cleanup.callback(_stop, other)
        # The partner limits each of its own waits.
        while navigator.poll() is None and other.poll() is None:
            time.sleep(_POLL_SECONDS)
        if other.poll() is None and navigator.returncode != 2:
            raise InputError(f"the navigator exited early, with status {navigator.returncode}")
        return navigator.returncode if other.poll() is None else other.returncode


def _start(name: str, parameters: dict[str, Any], folder: Path) -> "subprocess.Popen[bytes]":
    file = folder / f"{name}.yaml"
    # Quoted, or ROS would read a folder called 2024 as a number.
    file.write_text(
        yaml.dump({"/**": {"ros__parameters": dotted(parameters)}}, Dumper=_Quoting), "utf-8"
    )
    domains = [each for each in _DOMAINS if str(each) != os.environ.get("ROS_DOMAIN_ID")]
    environment = os.environ | {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_STATIC_PEERS": "",
        "ROS_DOMAIN_ID": str(domains[os.getpid() % len(domains)]),
    }
    if os.environ.get("ROS_DISTRO") == "humble":
        environment["ROS_LOCALHOST_ONLY"] = "1"  # it predates the discovery range
    # Two evaluations may draw one domain, so the names are private too.
    namespace = f"/eval_{os.getpid()}"
    remappings = ["-r", f"__ns:={namespace}", "-r", f"/clock:={namespace}/clock"]
    command = [sys.executable, "-m", "fsttta_nav.ros.process", name, "--ros-args", *remappings]
    return subprocess.Popen([*command, "--params-file", str(file)], env=environment)


def _stop(node: "subprocess.Popen[bytes]") -> None:
    node.terminate()
    try:
        node.wait(_EXIT_SECONDS)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        node.kill()
        node.wait()


class _Quoting(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style='"')


_Quoting.add_representer(str, _Quoting.represent_text)
