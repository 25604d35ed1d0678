"""Validation without training: published scores and finished models, on cases with an outcome."""
