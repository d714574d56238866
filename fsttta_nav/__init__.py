"""Vision-and-language navigation for ROS 2 that adapts as it goes.

docs/python.md lists the public names; every other name may change.
"""

from pkgutil import extend_path

# The generated `msg` and `action` modules are installed apart from a checkout's sources.
__path__ = extend_path(__path__, __name__)
__version__ = "0.1.0"
