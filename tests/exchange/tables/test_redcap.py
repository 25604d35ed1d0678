"""Exports of REDCap and Castor."""

import json

import pytest

from ovarian_desktop.exchange.tables.importing import read_cases
from ovarian_desktop.exchange.tables.options import ImportOptions


def answers(imported, name):
    return [lesion.values.get(name) for lesion in imported.findings]


@pytest.mark.parametrize(
    "start",
    [
        "record_id,redcap_repeat_instrument,redcap_repeat_instance",
        "Record ID,Repeat Instrument,Repeat Instance",
    ],
)
def test_a_patients_other_forms_fill_her_lesion_rows(saved, start):
    imported = read_cases(
        saved(
            f"{start},age,ca125,lesion_mm",
            *("1,,,60,,", "1,labs,1,,400,", "1,lesion,1,,,80", "1,lesion,2,,,45"),
            *("2,,,40,,", "2,labs,1,,20,", "2,labs,2,,35,", "2,lesion,1,,,50"),
            *("3,,,50,,", "3,labs,1,,12,"),
        )
    )
    assert (imported.rows, sorted(imported.skipped)) == ([4, 5, 9, 10], [2, 3, 6, 7, 8, 11])
    assert answers(imported, "age") == [60, 60, 40, 50]
    assert answers(imported, "lesion_mm") == [80, 45, 50, None]
    assert answers(imported, "ca125") == [400, 400, None, 12]
    assert list(map(str, imported.problems)) == [
        "Row 9, ca125: the file gives her several answers that differ"
    ]
    assert imported.own_fields == ()


def test_lesions_stay_apart_under_headers_that_are_not_known(saved):
    path = saved("record_id,redcap_repeat_instrument,age,d1", "1,,60,", "1,mass,,80", "1,mass,,45")
    imported = read_cases(path, ImportOptions(column=["lesion_mm=d1"]))
    assert (answers(imported, "age"), answers(imported, "lesion_mm")) == ([60, 60], [80, 45])


def test_of_events_after_the_scan_only_the_histology_counts(saved):
    imported = read_cases(
        saved(
            "record_id,redcap_event_name,age,ca125,lesion_mm,outcome",
            *("1,baseline,60,,,", "1,scan,,,80,", "1,surgery,,9,,invasive"),
            *("2,baseline,40,20,,", "2,scan,,35,50,", "3,baseline,50,,,"),
        )
    )
    assert imported.rows == [3, 6, 7]
    assert answers(imported, "age") == [60, 40, 50]
    assert answers(imported, "ca125") == [None, 35, None]
    assert answers(imported, "outcome") == ["invasive", None, None]


@pytest.mark.parametrize(
    ("header", "on", "off"),
    [
        ("Ascites (choice=Yes),Ascites (choice=No)", "Checked", "Unchecked"),
        ("Ascites (choice=Yes),Ascites (choice=No)", "1", "0"),
        ("ascites___1,ascites___0", "1", "0"),
        ("ascites#Yes,ascites#No", "1", "0"),
    ],
)
def test_a_pair_of_boxes_is_one_answer_and_no_tick_is_none(saved, header, on, off):
    rows = (f"{n},{a},{b}" for n, (a, b) in enumerate([(on, off), (off, on), (off, off), (on, on)]))
    imported = read_cases(saved(f"id,{header}", *rows))
    assert answers(imported, "ascites") == [True, False, None, None]
    assert ([each.row for each in imported.problems], imported.own_fields) == ([5], ())


def test_boxes_give_a_choice_and_a_list_of_symptoms_stays_a_list(saved):
    header = "Wall (choice=Smooth),Wall (choice=Irregular),signs___pain,signs___bloating"
    (lesion,) = read_cases(saved(header, "Unchecked,Checked,0,0")).findings
    assert lesion.values == {"wall": "irregular", "signs___pain": False, "signs___bloating": False}


def test_a_correction_kept_in_format_1_holds_but_cannot_make_no_tick_a_no(saved, home):
    path = saved("id,Fluid (choice=Yes),Fluid (choice=No)", "1,1,0", "2,0,1", "3,0,0")
    stored = {
        "version": 1,
        "columns": {
            "7b1a2d9a276fdf77": {
                "coding": {
                    "target": "ascites",
                    "unit": None,
                    "decimal": None,
                    "day_first": None,
                    "codes": {},
                },
                "scale": ["1"],
            }
        },
    }
    (folder := home / "column-mappings").mkdir(parents=True)
    (folder / "557b63fc555588ad.json").write_text(json.dumps(stored), encoding="utf-8")
    assert answers(read_cases(path), "ascites") == [True, False, None]


def test_castors_codes_are_never_values(saved):
    imported = read_cases(
        saved(
            "id;date;ca125;ascites;wall;he4;z",
            "1;01-01-2995;-99;-96;##USER_MISSING_98##;-95;-99",
            "2;23-04-2020;35;1;Missing (not done);60;-1.5",
            "3;;;;;-98;-1",
        )
    )
    assert imported.findings[0].values == {"patient_id": "1"}
    assert [(each.row, each.column) for each in imported.problems] == [
        (2, "he4"),
        (2, "z"),
        (4, "he4"),
    ]
    assert answers(imported, "z") == [None, -1.5, -1]
