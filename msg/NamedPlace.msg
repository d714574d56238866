# A place that the robot can be sent to by its name.

string name
string building
geometry_msgs/PoseStamped pose
