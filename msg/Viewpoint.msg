# Where the robot is on a navigation graph, and where it can go next. A simulator without a graph
# leaves `id` and `candidates` empty, and sends only features.

std_msgs/Header header   # the frame must be the odometry's
string id
Place[] candidates       # the places that can be reached in a straight line

# From a simulator that has no pixels; otherwise empty.
Features views

# Detected objects, for a policy that grounds them; otherwise empty.
string[] object_ids
Features objects
float64[] object_widths    # of each box, as a fraction of its view's
float64[] object_heights
