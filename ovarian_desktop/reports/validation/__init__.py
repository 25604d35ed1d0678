"""Validation without training, in words and as JSON."""
