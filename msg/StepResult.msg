# How one step of a mission ended.

Step step
Ending ending
geometry_msgs/PoseStamped pose   # the robot's, at the end; its frame is empty if it was not known
bool has_verdict                 # true after a search that ran to its end
Verdict verdict                  # the confidence, the target's bearing and the picture
