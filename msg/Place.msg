# A position that the robot can stand at, in the frame of the enclosing message.

string id                      # a graph's name for it, or the navigator's own
geometry_msgs/Point position
