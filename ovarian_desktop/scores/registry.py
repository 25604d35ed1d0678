"""Every score, declared once.

The screen, the advice, the report, `ovarian assess`, the record, monitoring and the comparisons
all follow from SCORES.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any

from ovarian_desktop.exam.findings import Findings, NotGiven
from ovarian_desktop.scores import adnex, lr2, orads, rmi, roma, simple_rules
from ovarian_desktop.scores.bands import REFERRAL_RISK


@dataclass(frozen=True, eq=False)
class Score:
    """With neither `line` nor `columns` it is a comparator: studied, but never shown in an exam."""

    id: str
    """Stored in the record, so it never changes."""
    name: str
    inputs: tuple[str, ...]
    """The fields that it can read."""
    compute: Callable[[Findings], Any]
    """The score's own result. Raises NotGiven."""
    cut_off: float
    """From this value it calls a lesion malignant."""
    value: Callable[[Any], float | None] = float
    """A result as one number, of which a higher is more suspect. None if it says nothing."""
    is_risk: bool = False
    grades: tuple[str, ...] = ()
    """The codes of a score whose values are 0, 1, 2…"""
    is_model: bool = True
    """A model holds only for a lesion, and outside pregnancy."""
    line: int | None = None
    """Its place among the scores of the screen and the report."""
    columns: Mapping[str, Callable[[Any], str | float]] = field(default_factory=dict)
    """What `ovarian assess` writes of a result, by column."""
    facts: str = ""
    """The title of its page in resources/score_facts.toml."""
    edition: str = ""
    """Which publication of it this is. A report prints it after the name."""
    postmenopausal_cut_off: float | None = None
    """In place of `cut_off`, for a score that has two."""

    def result(self, findings: Findings) -> Any:
        return attempts(self.compute, [findings])[0]

    def number(self, findings: Findings) -> float | NotGiven:
        result = self.result(findings)
        if isinstance(result, NotGiven):
            return result
        value = self.value(result)
        return NotGiven() if value is None else value

    def positive(self, value: float, findings: Findings | None = None) -> bool:
        later = findings and findings.values.get("postmenopausal") and self.postmenopausal_cut_off
        return value >= (later or self.cut_off)

    def refers(self, value: float) -> bool | None:
        """None for a middle grade, which counts as positive but points neither way."""
        return None if 0 < value < len(self.grades) - 1 else value >= self.cut_off


def attempts(compute: Callable[[Findings], Any], lesions: Iterable[Findings]) -> list[Any]:
    """Each lesion's result, or in its place the NotGiven that says why there is none."""
    results = []
    for findings in lesions:
        try:
            results.append(compute(findings))
        except NotGiven as reason:
            # Kept as a value, so it must not hold on to the frames that raised it.
            reason.__traceback__ = reason.__context__ = None
            results.append(reason)
    return results


def shown_scores() -> list[Score]:
    return sorted((each for each in SCORES.values() if each.line), key=attrgetter("line"))


def _rmi(version: int, name: str, cut_off: int, **others: Any) -> Score:
    inputs, value = rmi.INPUTS[version], attrgetter("value")
    compute = partial(rmi.rmi, version=version)
    key = f"rmi{version}"
    return Score(key, name, inputs, compute, cut_off, value, columns={key: value}, facts="RMI",
                 **others)  # fmt: skip


def _adnex_outcome(position: int) -> Callable[[adnex.Adnex], float]:
    return lambda result: result.probabilities[position]


_IMPRESSIONS = ("benign", "uncertain", "malignant")
_DECLARED = (
    Score("examiner", "Examiner", ("impression",), lambda found: found.need("impression")[0],
          cut_off=1, value=_IMPRESSIONS.index, grades=_IMPRESSIONS, is_model=False),
    Score("adnex", "ADNEX", (*adnex.INPUTS, "locules", "ca125"), adnex.adnex,
          cut_off=REFERRAL_RISK, value=attrgetter("risk"), is_risk=True, line=1, facts="ADNEX",
          edition="2014",
          columns={"adnex_risk": attrgetter("risk"),
                   **{f"adnex_{name}": _adnex_outcome(at)
                      for at, name in enumerate(adnex.OUTCOMES)}}),
    Score("lr2", "LR2", lr2.INPUTS, lr2.lr2, cut_off=REFERRAL_RISK, is_risk=True, line=4,
          facts="IOTA LR2", edition="2005", columns={"lr2_risk": float}),
    Score("simple_rules", "Simple Rules", (*simple_rules.INPUTS, "wall", "lesion_mm"),
          simple_rules.simple_rules, cut_off=1,
          value=lambda rules: simple_rules.RESULTS.index(rules.result),
          grades=simple_rules.RESULTS, line=3, facts="Simple Rules", edition="2008",
          columns={"simple_rules": attrgetter("result"),
                   "simple_rules_features": lambda rules: " ".join(rules.features)}),
    Score("orads", "O-RADS", orads.INPUTS, orads.orads, cut_off=4,
          value=lambda result: result.category or None, is_model=False, line=2, facts="O-RADS",
          edition="US v2022", columns={"orads": attrgetter("category")}),
    _rmi(1, "RMI I", 200, line=5, edition="1990"),
    _rmi(2, "RMI II", 200),
    _rmi(3, "RMI III", 200),
    _rmi(4, "RMI IV", 450),
    Score("ca125", "CA 125 alone", ("ca125",), lambda found: found.need("ca125")[0], cut_off=35),
    Score("roma", "ROMA", ("postmenopausal", "ca125"), roma.roma, cut_off=roma.CUT_OFFS[0],
          postmenopausal_cut_off=roma.CUT_OFFS[1], is_risk=True),
)  # fmt: skip

SCORES = {score.id: score for score in _DECLARED}
