# How an episode's path stands to its goal. The bridge writes it to a bag, and never publishes it.

string instruction_id
geometry_msgs/Point[] path   # as it was driven
bool[] successes             # whether ending at each point would succeed
float64[] distances          # metres from each point to the goal
float64 shortest             # metres; the length that SPL compares with
