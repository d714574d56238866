"""DUET (Chen et al., CVPR 2022), compatible with its official checkpoints."""
