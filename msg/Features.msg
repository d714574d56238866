# One feature vector for each of several directions.

float64[] yaws         # radians, counter-clockwise from the world frame's +x
float64[] elevations   # radians, positive upwards
uint32 width           # the length of each vector
float32[] values       # the vectors, one after another
