"""The Navigator, the Agent and the Supervisor. None of them imports ROS."""
