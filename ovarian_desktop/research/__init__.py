"""Data sets, training, validation, monitoring and the papers' studies."""
