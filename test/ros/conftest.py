import uuid

import pytest


@pytest.fixture
def namespace():
    return f"/test_{uuid.uuid4().hex[:8]}"


@pytest.fixture
def start(namespace, tmp_path):
    """Start an executable; whatever still runs is killed afterwards."""
    from support.ros import Process

    processes = []

    def start(name, parameter_file, **parameters):
        log = tmp_path / f"{name}_{len(processes)}.log"
        processes.append(Process(name, namespace, log, parameter_file, **parameters))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()


@pytest.fixture
def robot(namespace):
    from support.ros import Robot

    robot = Robot(namespace)
    yield robot
    robot.close()
