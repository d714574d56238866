"""ROS parameters made from a settings class."""

import sys
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from fsttta_nav.settings import constraints, declarations, parse_settings
from fsttta_nav.settings.parameter_files import check_files, files_in
from fsttta_nav.settings.parsing import Model, is_setting


def drop_foreign_parameters(node: Node, *models: type[BaseModel]) -> None:
    """Undeclare what a parameter file gives to every node, and is meant for another."""
    for name in check_files(files_in(sys.argv), node.get_fully_qualified_name(), *models):
        if node.has_parameter(name):
            node.undeclare_parameter(name)


def declare_settings(node: Node, model: type[BaseModel]) -> None:
    """Declare every setting on a node that has already declared its overrides.

    The types are dynamic so that pydantic does the checking, and takes 10 for 10.0.
    """
    drop_foreign_parameters(node, model)
    for name, field in declarations(model):
        descriptor = ParameterDescriptor(
            description=field.description or "",
            additional_constraints=constraints(field),
            dynamic_typing=True,
        )
        # An FSTTA setting stays unset until it overrides its preset. An empty list has no type.
        unset = name.startswith("fstta.") or field.default == ()
        default = None if unset else to_jsonable_python(field.default)
        if node.has_parameter(name):
            node.set_descriptor(name, descriptor)
        else:
            node.declare_parameter(name, default, descriptor)


def read_settings(node: Node, model: type[Model]) -> Model:
    """Validate the node's parameters; one that is not a setting is an error."""
    return parse_settings(model, parameter_values(node))


def parameter_values(node: Node) -> dict[str, Any]:
    """Return the node's parameters that are set, less those that every node has."""
    values = settings_among(node.get_parameters_by_prefix("").values())
    return {name: value for name, value in values.items() if value is not None}


def settings_among(parameters: Iterable[Any]) -> dict[str, Any]:
    """Return the values of those that are ours. bondpy has one whose name begins with a slash."""
    return {
        each.name: each.value
        for each in parameters
        if is_setting(each.name) and not each.name.startswith("/")
    }
