"""Worlds made of textured triangles, drawn on the CPU. They need the `sim` extra."""

from importlib.util import find_spec

from fsttta_nav.errors import InputError

if not all(map(find_spec, ("embreex", "PIL", "trimesh"))):
    raise InputError("a mesh world needs trimesh and embreex; install this package's `sim` extra")
