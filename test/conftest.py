import logging
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from support import data, models

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# The tests must never reach a robot, or another run of themselves.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"
os.environ.setdefault("AMENT_PREFIX_PATH", sys.prefix)


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makemodule(module_path, parent):
    """launch_testing imports each file early, where one that skips would skip its whole folder."""
    try:
        return (yield)
    except pytest.skip.Exception:
        return pytest.Module.from_parent(parent, path=module_path)


@pytest.fixture(autouse=True)
def _logs_reach_pytest():
    """Importing ROS's `launch` stops every later logger from passing its records on."""
    for name in list(logging.root.manager.loggerDict):
        if name.startswith("fsttta_nav"):
            logging.getLogger(name).propagate = True


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("FSTTTA_NAV_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("FSTTTA_NAV_DATA does not name a folder of real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def dataset_folder(tmp_path_factory):
    return data.write_dataset(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def tour_folder(tmp_path_factory):
    return data.write_tour(tmp_path_factory.mktemp("tour"))


@pytest.fixture(scope="session")
def pixel_bundle(tmp_path_factory):
    return models.write_pixel_bundle(tmp_path_factory.mktemp("pixels"))
