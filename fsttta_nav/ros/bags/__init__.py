"""Recording rosbag2 bags, and replaying them. Only the recorder needs ROS."""
