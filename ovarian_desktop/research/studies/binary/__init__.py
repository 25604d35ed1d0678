"""The protocol of Lu et al. (2003): benign against malignant."""
