# What a concept policy was shown in one direction.

float64 yaw         # radians, counter-clockwise from the world frame's +x
string[] concepts   # the likeliest first
