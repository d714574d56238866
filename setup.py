"""The pip build. It runs the CMakeLists.txt that colcon runs, and packs what that installs.

Where PyPI has no ROS wheels, or with FSTTTA_NAV_NO_ROS=1, it builds the Python package alone.
"""

import os
import shutil
import subprocess
import sys
import zlib
from importlib.util import find_spec
from pathlib import Path

from setuptools import Distribution, setup

# isort: split
from distutils.command.install_data import install_data  # setuptools provides distutils

ROOT = Path(__file__).resolve().parent
GENERATORS = None if os.environ.get("FSTTTA_NAV_NO_ROS") == "1" else find_spec("rosidl_adapter")


def build_with_cmake() -> Path:
    """Install the package into a staging prefix, and return that prefix."""
    # <prefix>/lib/python3.X/site-packages/rosidl_adapter: under pip's isolation, not sys.prefix.
    prefix = str(Path(GENERATORS.origin).parents[4])
    environment = dict(os.environ, AMENT_PREFIX_PATH=prefix, CMAKE_PREFIX_PATH=prefix)
    build = ROOT / "build" / f"ros-{zlib.crc32(prefix.encode()):08x}"
    stage = build / "stage"
    shutil.rmtree(stage, ignore_errors=True)
    options = [f"-DCMAKE_INSTALL_PREFIX={stage}", f"-DPython3_EXECUTABLE={sys.executable}"]
    for arguments in (
        ["-GNinja", f"-S{ROOT}", f"-B{build / 'cmake'}", "-DBUILD_TESTING=OFF", *options],
        ["--build", str(build / "cmake"), "--target", "install"],
    ):
        subprocess.run(["cmake", *arguments], env=environment, check=True)
    return stage


def setuptools_installs(path: Path) -> bool:
    """Whether a path in the prefix is one of the sources, the metadata or the command."""
    if "site-packages" in path.parts and ROOT.joinpath(*path.parts[3:]).exists():
        return True
    return path.parts[0] == "bin" or "__pycache__" in path.parts or ".egg-info" in str(path)


class InstallInterfaces(install_data):
    """Adds the generated messages, the executables and the share folder as data files."""

    def run(self) -> None:
        """Build, then install."""
        stage = build_with_cmake()
        self.data_files = [
            (str(file.relative_to(stage).parent), [str(file)])
            for file in stage.rglob("*")
            if file.is_file() and not setuptools_installs(file.relative_to(stage))
        ]
        super().run()


class BinaryDistribution(Distribution):
    """Marks the wheel as specific to a platform, and as having data files."""

    def has_ext_modules(self) -> bool:
        """Say yes: the messages' type support is compiled."""
        return True

    has_data_files = has_data = has_ext_modules  # an editable install asks by the second name


if GENERATORS is None:
    # Replays and studies need these, but no ROS.
    shared = {
        name: map(str, Path(name).glob("*.*")) for name in ("config", "config/studies", "msg")
    }
    setup(data_files=[(f"share/fsttta_nav/{name}", [*files]) for name, files in shared.items()])
else:
    setup(distclass=BinaryDistribution, cmdclass={"install_data": InstallInterfaces})
