"""Rebuild trained_models/ from the simulated cohorts. Run it with the project's environment."""

from ovarian_desktop.locations import TRAINED_MODELS
from ovarian_desktop.research.demonstration import write_demonstration_models

if __name__ == "__main__":
    write_demonstration_models(TRAINED_MODELS)
