"""Unanswered inputs in training and validation take the training cases' median."""

import numpy as np

from ovarian_desktop.learning.arrays import Floats


def medians(train: Floats) -> Floats:
    """Each column's lower median, so that a yes/no input is never filled with 0.5.

    A column without any answer gets 0: it is then constant, and models ignore it.
    """
    middle = np.maximum(np.count_nonzero(~np.isnan(train), axis=0, keepdims=True) - 1, 0) // 2
    found: Floats = np.take_along_axis(np.sort(train, axis=0), middle, axis=0)[0]  # NaN sorts last.
    return np.where(np.isnan(found), 0.0, found)


def fill_gaps(train: Floats, test: Floats) -> tuple[Floats, Floats]:
    """Both tables without NaN. The test cases have no say in what fills a gap."""
    typical = medians(train)
    return np.where(np.isnan(train), typical, train), np.where(np.isnan(test), typical, test)
