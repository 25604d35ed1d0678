"""The protocol of Lu et al. (2003): benign against malignant."""

from ovarian_desktop.research.studies.published import published

PAPER = published("lu-2003")
