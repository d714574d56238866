# How much the navigator has adapted since it was configured or reset.

uint64 fast        # updates within instructions
uint64 slow        # updates across instructions
uint64 rejected    # gradients and updates thrown away as unhealthy
uint64 rollbacks   # returns to earlier weights after signs of collapse
float64 drift      # the adapted weights' distance from the source, relative to the source's norm

uint64 panoramas              # encoded
uint64 panoramas_normalized   # of those, how many FIND acted on
