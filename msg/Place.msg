# A position that the robot can stand at, in the frame of the enclosing message.

string id                      # empty where no graph names the place
geometry_msgs/Point position
