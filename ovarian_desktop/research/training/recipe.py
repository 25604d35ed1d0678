"""How a model is to be trained and validated. The defaults suit an ordinary clinic."""

from dataclasses import dataclass
from typing import Literal

from ovarian_desktop.refusal import Refusal

Kernel = Literal["auto", "rbf", "linear"]
Selection = Literal["none", "evidence", "rank-one", "ard"]
Design = Literal["repeated", "temporal"]
Posterior = Literal["calibrated", "paper"]

PRUNED_UP_TO = 2000
"""Pruning made the RBF kernel better on new simulated patients, but less so the more cases it had,
and it takes four times as long."""


@dataclass(frozen=True)
class Recipe:
    four_classes: bool = False
    kernel: Kernel = "auto"
    """Left to itself: RBF, or linear for four classes and where the RBF's risk falls wrongly."""
    inputs: tuple[str, ...] = ()
    """The inputs, or those that `selection` chooses among. Left empty, the default ones."""
    selection: Selection = "none"
    log_skewed: bool = True
    """Take the logarithm of the clinic's own markers where they are skewed."""
    prune: bool | None = None
    """Left open: up to `PRUNED_UP_TO` cases."""
    hybrid: bool = False
    """Start from ADNEX's log-odds, and learn only the local correction."""
    posterior: Posterior = "calibrated"
    validation: Design = "repeated"

    def __post_init__(self) -> None:
        if self.four_classes and self.hybrid:
            raise Refusal("A four-class model cannot start from ADNEX.")
        if self.posterior == "paper" and not self.plain:
            raise Refusal("The paper's posterior is for the plain model of benign or malignant.")

    @property
    def plain(self) -> bool:
        """The first paper's model, which alone can be pruned or take that paper's posterior."""
        return not (self.four_classes or self.hybrid)

    @property
    def kind(self) -> str:
        return "four-class model" if self.four_classes else "hybrid" if self.hybrid else "LS-SVM"

    def prunes(self, cases: int) -> bool:
        return self.plain and (cases <= PRUNED_UP_TO if self.prune is None else self.prune)
