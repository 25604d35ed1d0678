"""The report on the protocol of Lu et al. (2003)."""

from ovarian_desktop.reports.studies.published import published

PAPER = published("lu-2003")
