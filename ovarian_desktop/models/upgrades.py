"""From each earlier format of the model file to the next. These know the files, not the classes."""

from typing import Any

from ovarian_desktop.models.schema import TYPE

Json = dict[str, Any]

FORMAT = 2

# Format 1 left these constants in the program.
_NO_FLOW = {"PI": 2.0, "RI": 1.0, "PSV": 2.0, "TAMX": 1.0}
_INTERVAL = {"shape_error": 0.25, "level": 0.95}


def _from_format_1(document: Json) -> Json:
    return {**document, "model": _model(document["model"], document["kind"])}


UPGRADES = {1: _from_format_1}
"""By the format that each reads."""


def _typed(name: str, old: Json | None, /, **new: object) -> Json | None:
    return None if old is None else {**old, **new, TYPE: name}


def _model(old: Json, kind: str) -> Json | None:
    card = old["card"]
    return _typed(
        f"{kind} model",
        old,
        card=_typed(
            "card",
            card,
            validation=_typed("validation", card["validation"]),
            top_line="higher-of-two" if card["joins_top_line"] is True else "panel-only",
        ),
        inputs=[_typed("input", one, no_flow=_NO_FLOW.get(one["name"])) for one in old["inputs"]],
        fitted=(_lssvm if kind == "risk" else _coupling)(old["fitted"]),
        companion=old.get("companion") and _model(old["companion"], kind),
        recalibration=None,
    )


def _coupling(old: Json) -> Json | None:
    pairs = [_typed("pair", pair, model=_lssvm(pair["model"])) for pair in old["parts"]]
    return _typed("pairwise coupling", old, parts=pairs)


def _lssvm(old: Json) -> Json | None:
    return _typed(
        "ls-svm",
        old,
        is_row_free=False,
        standardiser=_typed("standardiser", old["standardiser"]),
        rising=_typed("rearrangement", old["rising"]),
        latent=_typed("latent", old["function"], basis=_typed("basis", old["function"]["basis"])),
        posterior=_posterior({"basis": old["function"]["basis"], **old["probabilities"]}),
    )


def _posterior(old: Json) -> Json | None:
    old["basis"] = _typed("basis", old["basis"])
    old["latent_variance"] = _typed("variance", old["latent_variance"])
    if "link" in old:
        return _typed(
            "calibrated posterior",
            old | _INTERVAL,
            link=_typed("link", old["link"]),
            asymptotes=None,
            has_cubic_term=old["is_bent"],
            shrinkage=old["misfit"],
        )
    return _typed(
        "paper posterior",
        old,
        positive=_typed("class gaussian", old["positive"]),
        negative=_typed("class gaussian", old["negative"]),
    )
