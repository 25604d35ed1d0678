"""Monotone rearrangement: an output that never falls as one input rises.

A case's output is taken along a fixed grid of that input, sorted, and read off at the case's own
value. An output that already rises is left as it was, but for interpolation.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ovarian_desktop.learning.arrays import Floats
from ovarian_desktop.learning.kernels import rbf
from ovarian_desktop.learning.latent import Latent

_KNOTS = 33


@dataclass(frozen=True, eq=False)
class Rearrangement:
    column: int
    grid: Floats
    """Even steps over the training range. Beyond it the output stays level."""

    @classmethod
    def over(cls, Z: Floats, column: int) -> Self:
        return cls(column, np.linspace(Z[:, column].min(), Z[:, column].max(), _KNOTS))

    def rearranged(self, function: Callable[[Floats], Floats], Z: Floats) -> Floats:
        return self._read(np.column_stack([function(self._at(Z, knot)) for knot in self.grid]), Z)

    def rearranged_rbf(self, latent: Latent, sigma: float, Z: Floats) -> Floats:
        """The same in one matrix product, since an RBF factorises over its inputs."""
        centres = latent.basis.centres
        along = rbf(centres[:, [self.column]], self.grid[:, None], sigma)
        across = rbf(self._at(Z, 0), self._at(centres, 0), sigma)
        return self._read(across @ (along * latent.weights[:, None]), Z) + latent.bias

    def _at(self, Z: Floats, value: float) -> Floats:
        moved = Z.copy()
        moved[:, self.column] = value
        return moved

    def _read(self, curves: Floats, Z: Floats) -> Floats:
        curves.sort(axis=1)
        place = np.interp(Z[:, self.column], self.grid, np.arange(len(self.grid)))
        knot = np.minimum(place.astype(np.intp), len(self.grid) - 2)
        rows = np.arange(len(Z))
        below, above = curves[rows, knot], curves[rows, knot + 1]
        values: Floats = below + (place - knot) * (above - below)
        return values
