# What the navigator has made of a simulator's latest messages, so that the simulator can go on.

std_msgs/Header header              # the stamp of the newest pose that it has taken
uint8 state                         # as in Status
builtin_interfaces/Time answered    # the stamp of the newest sensor data that it has decided on
bool is_explained                   # that decision was published on `decision`
Waypoint hop                        # the latest MOVE, which holds while the state is MOVING
bool watches                        # it takes frames during that hop, 0.25 s or more apart
