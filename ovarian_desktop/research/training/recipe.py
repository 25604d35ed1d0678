"""How a model is to be trained and validated. The defaults suit an ordinary clinic."""

from dataclasses import dataclass, replace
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
    """Left to itself: linear, unless the RBF is clearly better. Linear for tumour types."""
    inputs: tuple[str, ...] = ()
    """The inputs, or those that `selection` chooses among. Left empty, the default ones."""
    selection: Selection = "none"
    log_skewed: bool = True
    """Take the logarithm of the clinic's own markers where they are skewed."""
    prune: bool | None = None
    """Left open: up to `PRUNED_UP_TO` cases, but not an RBF that was chosen unpruned."""
    hybrid: bool | None = None
    """Start from ADNEX's log-odds, and learn only the local correction. Left open, it does so
    where the cases have ADNEX's inputs, unless a plain model is clearly better."""
    posterior: Posterior = "calibrated"
    validation: Design = "repeated"

    def __post_init__(self) -> None:
        if self.four_classes and self.hybrid:
            raise Refusal("A four-class model cannot start from ADNEX.")
        if self.posterior == "paper" and not self.plain:
            raise Refusal("The paper's posterior is for the plain model of benign or malignant.")

    @property
    def plain(self) -> bool:
        """It may be the first paper's model, which alone can be pruned or take its posterior."""
        return not (self.four_classes or self.hybrid)

    def prunes(self, kernel: str) -> bool:
        chosen = self.kernel == "auto" and kernel == "rbf" and self.posterior == "calibrated"
        return self.plain and (not chosen if self.prune is None else self.prune)


def settled(recipe: Recipe, cases: int, has_adnex: bool) -> Recipe:
    """Decided once, so that the smaller folds are fitted as the final model is."""
    may_be_hybrid = has_adnex and not recipe.four_classes and recipe.posterior == "calibrated"
    hybrid = False if recipe.hybrid is None and not may_be_hybrid else recipe.hybrid
    prune = False if recipe.prune is None and cases > PRUNED_UP_TO else recipe.prune
    return replace(recipe, prune=prune, hybrid=hybrid)
