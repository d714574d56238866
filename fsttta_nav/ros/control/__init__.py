"""Handing moves to the robot's controller."""
