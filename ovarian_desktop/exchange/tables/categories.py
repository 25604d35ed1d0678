"""Columns of answers from a list: what their words and codes mean."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace

from ovarian_desktop.exam.declaration import Field, Kind
from ovarian_desktop.exam.fields import FIELDS
from ovarian_desktop.exam.listing import listed
from ovarian_desktop.exam.parsing import Unreadable, plain, spelling
from ovarian_desktop.exchange.tables import headers
from ovarian_desktop.exchange.tables.coding import (
    LEFT_OUT,
    SEVERAL_ANSWERS,
    Coding,
    ColumnQuestion,
    Readings,
    is_missing,
    quoted,
    read_text,
)
from ovarian_desktop.exchange.tables.histology import proposed_class
from ovarian_desktop.exchange.tables.layout import DataColumn

MOST_CODES = 200
"""A column with more distinct texts than this is no list of answers."""

_MOST_QUESTIONS = 8
_ANY_YES_NO = FIELDS["ascites"]
_NAMED_FOR_MALIGNANCY = ("malignant", "malignancy", "ismalignant", "cancer")
# Spreadsheets translate TRUE and FALSE, and REDCap exports its boxes as Checked and Unchecked.
_YES_NO_WORDS = {
    "yes": "t checked positive pos j ja oui si sì sí wahr waar vrai vero verdadero",
    "no": "f unchecked negative neg none nil nein nee non falsch onwaar faux falso",
}
_FIELD_WORDS = {
    "postmenopausal": {
        "yes": "post postmeno postmenopausal postmenopause",
        "no": "pre premeno premenopausal premenopause",
    },
    "bilateral": {"yes": "bilateral", "no": "unilateral"},
    "side": {"left": "leftovary", "right": "rightovary"},
    "lesion_type": {
        "unilocular": "unilocularcyst",
        "unilocular-solid": "unilocularsolidcyst",
        "multilocular": "multilocularcyst",
        "multilocular-solid": "multilocularsolidcyst",
        "solid": "solidtumour solidtumor",
    },
    "colour_score": {"1": "1noflow", "2": "2minimalflow", "3": "3moderateflow", "4": "4strongflow"},
    "papillations": {"0": "no none absent"},
    "outcome": {
        "benign": "nonmalignant",
        "malignant": "cancer carcinoma malignancy",
        "borderline": "bot borderlinetumour borderlinetumor",
        "metastatic": "metastasis",
    },
}


def propose_codes(column: DataColumn, field: Field) -> dict[str, str]:
    """The meanings that follow from the file's own labels and from everyday words."""
    if len(column.counts) > MOST_CODES and not column.labels:
        return {}
    words = _words(field)
    if field.kind is Kind.YES_NO and "+" in column.counts:
        words["+"] = "yes"
        # Beside yes and no, a dash is a gap.
        if all(text == "+" or is_missing(text) for text, _ in column.counts.most_common(2)):
            words["-"] = "no"
    if field.name == "outcome" and _named_for_malignancy(column):
        words |= _yes_is_malignant(column)
    codes = {}
    for text in column.counts:
        label = column.label_of(text)
        if label != text and _label_decides(field, label):
            codes[text] = "" if is_missing(label) else words.get(spelling(label), label)
        elif spelling(text) in words:
            codes[text] = words[spelling(text)]
    return codes


def _words(field: Field) -> dict[str, str]:
    lists = [_YES_NO_WORDS if field.kind is Kind.YES_NO else {}, _FIELD_WORDS.get(field.name, {})]
    return {word: value for each in lists for value in each for word in each[value].split()}


def _label_decides(field: Field, label: str) -> bool:
    """A label outranks its code, unless the code is the score itself or a clinic's own number."""
    if field.name == "colour_score":
        return not isinstance(read_text(field, Coding(), label), Unreadable)
    return field.name in FIELDS or bool(field.choices) or is_missing(label)


def _named_for_malignancy(column: DataColumn) -> bool:
    return plain(headers.split(column.title)[0]) in _NAMED_FOR_MALIGNANCY


def _yes_is_malignant(column: DataColumn) -> dict[str, str]:
    words = _words(_ANY_YES_NO)
    given = {spelling(text) for text in (*column.counts, *column.labels.values())}
    if "2" in given:
        given -= {"0", "1"}
    answers = {text: read_text(_ANY_YES_NO, Coding(codes=words), text) for text in given}
    return {
        text: "malignant" if answer else "benign"
        for text, answer in answers.items()
        if isinstance(answer, bool)
    }


def outcome_codes(column: DataColumn, malignant: str, explained: Container[str]) -> dict[str, str]:
    """The codes of an outcome of which the user has named the malignant value, or several."""
    field = FIELDS["outcome"]
    named = column.require_values(malignant)
    texts = [
        text
        for text in column.counts
        if text in named or not (text in explained or is_missing(column.label_of(text)))
    ]
    proposed = Coding(codes=propose_codes(column, field))
    meanings = {text: read_text(field, proposed, text) for text in texts}
    if overruled := any(meanings[text] == "benign" for text in named):
        meanings = dict.fromkeys(texts)
    others = [text for text in texts if text not in named and not isinstance(meanings[text], str)]
    codes = {text: "malignant" for text in named if not isinstance(meanings[text], str)}
    # With two values left, one may be "borderline" or "not operated" rather than benign.
    alone = len(set(map(spelling, others))) == 1 and "benign" not in meanings.values()
    if alone and (overruled or proposed_class(column.label_of(others[0])) in (None, "benign")):
        codes |= dict.fromkeys(others, "benign")
    return codes


def _answer_counts(column: DataColumn, explained: Container[str] = ()) -> Counter[str]:
    """How often each answer occurs, under the file's own label if it has one."""
    counts = Counter[str]()
    for text, count in column.counts.items():
        if text not in explained and not is_missing(text):
            counts[spelling(column.label_of(text))] += count
    return counts


def says_yes_without_count(column: DataColumn) -> bool:
    """Whether a column of papillations answers yes or no, which is the first paper's Pap."""
    spelt = _answer_counts(column)
    yeses = ("yes", "y", "true", "present", *_YES_NO_WORDS["yes"].split())
    counts = [text for text in spelt if text.startswith(tuple("123456789>≥"))]
    return sum(spelt[text] for text in yeses) > sum(spelt[text] for text in counts)


def counts_from_one(column: DataColumn, field: Field, explained: Container[str] = ()) -> bool:
    """Whether a yes/no column is coded with 1 and 2, which leaves open what 1 means."""
    spelt = _answer_counts(column, explained) if field.kind is Kind.YES_NO else Counter()
    return spelt["2"] > sum(spelt[text] for text in ("0", "no", "n", "false", "yes", "y", "true"))


def questions(
    column: DataColumn,
    field: Field,
    coding: Coding,
    readings: Readings,
    others_count_from_one: bool,
) -> Iterator[ColumnQuestion]:
    if not field.choices:
        return
    open_texts = [text for text in column.counts if text not in coding.codes]
    only_ones = field.kind is Kind.YES_NO and _answer_counts(column, coding.codes).keys() == {"1"}
    if counts_from_one(column, field, coding.codes) or (only_ones and others_count_from_one):
        yield _which_of_two(column, "1", "2", "yes", "no", "Write yes and no in its cells.")
    elif field.name == "colour_score" and _starts_at_zero(column, open_texts):
        yield _colour_scale(open_texts)
    else:
        yield from _unknown_codes(column, field, coding, readings)


def _which_of_two(
    column: DataColumn, one: str, other: str, yes: str, no: str, fix: str
) -> ColumnQuestion:
    def codes(meanings: dict[str, str]) -> Coding:
        present = (text for text in column.counts if spelling(text) in meanings)
        return Coding(codes={text: meanings[spelling(text)] for text in present})

    answers = {
        f"{first} is {yes}, {second} is {no}": codes({spelling(first): yes, spelling(second): no})
        for first, second in ((one, other), (other, one))
    }
    return ColumnQuestion(f"Which of {one} and {other} means {yes}?", fix, answers)


def _starts_at_zero(column: DataColumn, texts: list[str]) -> bool:
    zeros, fours = (column.count_of(t for t in texts if spelling(t) == score) for score in "04")
    return zeros > max(1, 10 * fours)


def _colour_scale(texts: list[str]) -> ColumnQuestion:
    scores = {text: int(spelling(text)) for text in texts if spelling(text) in ("0", "1", "2", "3")}
    shifted = {text: str(score + 1) for text, score in scores.items()}
    return ColumnQuestion(
        "It has zeros. Does the score run from 0 to 3?",
        "Write the scores as 1 (no flow) to 4, or rename the column if it is another scale.",
        {
            "Yes: add 1 to each": Coding(codes=shifted),
            "No: 0 is not assessed": Coding(codes={t: "" for t in scores if scores[t] == 0}),
        },
    )


def unticked_questions(
    column: DataColumn, readings: Readings, answered: Container[str]
) -> Iterator[ColumnQuestion]:
    """A single checkbox cannot tell "no" from a question that was skipped."""
    unticked = [text for text, value in readings.items() if value is False and text not in answered]
    if unticked and headers.checkbox(column.title) and not column.joined_into:
        yield ColumnQuestion(
            "Does a box that is not ticked mean no, or not assessed?",
            "Write yes and no in its cells, under a header without the choice.",
            {
                "No": Coding(codes=dict.fromkeys(unticked, "no")),
                "Not assessed": Coding(codes=dict.fromkeys(unticked, "")),
            },
            frozenset(unticked),
        )


def _histology_proposals(column: DataColumn, texts: list[str]) -> dict[str, str]:
    """Sorted by class, so that one that is out of place is easy to see."""
    found = ((proposed_class(column.label_of(text)), text) for text in texts)
    return {
        text: proposed for proposed, text in sorted(each for each in found if each[0]) if proposed
    }


def _unknown_codes(
    column: DataColumn, field: Field, coding: Coding, readings: Readings
) -> Iterator[ColumnQuestion]:
    """Texts that are too common to be typing errors."""
    unknown = [text for text, value in readings.items() if isinstance(value, Unreadable)]
    unknown = [text for text in unknown if text != SEVERAL_ANSWERS]
    # Codes that the user has explained still count, or the rarest of a set would never be asked.
    explained = coding.codes.keys() - propose_codes(column, field).keys() if unknown else ()
    common = column.count_of({*unknown, *explained}) >= max(2, 0.05 * column.counts.total())
    proposals = _histology_proposals(column, unknown) if field.name == "outcome" else {}
    if proposals:
        unknown = [text for text in unknown if text not in proposals]
        yield ColumnQuestion(
            "The histology is in words. Is the class that is proposed for each diagnosis right?",
            "Add a column with benign, borderline, invasive or metastatic.",
            {"Confirm these classes": Coding(codes=proposals)},
            frozenset(proposals),
            blocks_import=common,
            proposals=proposals,
        )
    if not common:
        return
    fix = f"Write {listed([choice.value for choice in field.choices], 'or')} in its cells."
    if field.name == "outcome":
        fix = f"{fix[:-1]}, or name the malignant ones with --outcome COLUMN --malignant VALUE,…"
    distinct = sorted({spelling(text): text for text in unknown}.values())
    understood = proposals or any(
        isinstance(value, str | int | float) for value in readings.values()
    )
    if field.name == "outcome" and len(distinct) == 2 and not understood:
        question = _which_of_two(column, distinct[0], distinct[1], "malignant", "benign", fix)
        yield replace(question, cells=frozenset(unknown))
    elif len(distinct) > _MOST_QUESTIONS:
        yield ColumnQuestion(f"What do {quoted(distinct)} mean?", fix, {}, frozenset(unknown))
    else:
        meanings = {choice.label: choice.value for choice in field.choices} | {"Not assessed": ""}
        meanings |= {"Leave these rows out": LEFT_OUT} if field.name == "outcome" else {}
        for text in distinct:
            alike = frozenset(each for each in unknown if spelling(each) == spelling(text))
            label = f" ({column.labels[text]})" if text in column.labels else ""
            answers = {
                name: Coding(codes=dict.fromkeys(alike, value)) for name, value in meanings.items()
            }
            yield ColumnQuestion(f"What does “{text}”{label} mean?", fix, answers, alike)
