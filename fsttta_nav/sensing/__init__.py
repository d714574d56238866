"""From raw sensor data to perspective views."""
