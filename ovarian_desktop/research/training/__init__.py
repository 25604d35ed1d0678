"""From a clinic's own cases to a validated local model."""
