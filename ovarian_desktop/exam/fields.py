"""Every field of an exam. The form, the importer, the report and the manual are built from these.

Synonyms are compared without regard to case, spaces or punctuation.
"""

import math
from collections.abc import Callable

from ovarian_desktop.exam.declaration import Choice, Field, Kind, Level, Place, yes_no

_IDENTITY = (
    Field("patient_id", "Patient ID", Kind.TEXT, Level.PATIENT, "The clinic's number for her.",
          place=Place.IDENTITY, optional=True, identifies=True,
          synonyms=("id", "record id", "subject id", "study id", "case id", "mrn", "patient number",
                    "hospital number", "patient no", "participant id", "pat id", "study no",
                    "study number", "subject no", "subject number", "hospital no", "case no",
                    "medical record number")),
    Field("patient_name", "Name", Kind.TEXT, Level.PATIENT, "Her name, as the report prints it.",
          place=Place.IDENTITY, optional=True, identifies=True, synonyms=("name", "full name")),
    Field("birth_date", "Date of birth", Kind.DATE, Level.PATIENT,
          "With the exam date, it gives her age.", optional=True, identifies=True,
          place=Place.IDENTITY, synonyms=("dob", "birthday", "born")),
    Field("exam_date", "Exam date", Kind.DATE, Level.EXAM, "The day of the scan.",
          place=Place.IDENTITY, seldom=True, optional=True,
          synonyms=("date", "scan date", "date of exam", "date of scan", "us date",
                    "examination date", "date of examination", "ultrasound date")),
    Field("examiner", "Examiner", Kind.TEXT, Level.EXAM, "Who did the scan.",
          place=Place.IDENTITY, seldom=True, optional=True, synonyms=("sonographer", "operator")),
)  # fmt: skip

_HISTORY = (
    Field("age", "Age", Kind.NUMBER, Level.EXAM, "Her age on the day of the scan.",
          place=Place.IDENTITY, phrase="age {}", unit="years", low=10, high=110,
          synonyms=("patient age", "age at scan", "age at exam", "age at diagnosis",
                    "age at surgery")),
    yes_no("postmenopausal", "Postmenopausal", Level.EXAM,
           "Her last period was over a year ago, or she has had a hysterectomy and is 50 or older.",
           place=Place.HISTORY, phrases=("premenopausal", "postmenopausal"),
           synonyms=("meno", "menopause", "menopausal status", "postmenopause", "postmeno",
                     "menopausal", "menopause status", "postmenopausal status")),
    yes_no("pregnant", "Pregnant", Level.EXAM,
           "No risk model has been validated in pregnancy, so only O-RADS is given then.",
           place=Place.HISTORY, phrases=("", "pregnant"), optional=True, synonyms=("pregnancy",)),
    yes_no("history_ovarian_cancer", "Earlier ovarian cancer", Level.EXAM,
           "She herself has had ovarian cancer. Family history does not count.",
           place=Place.HISTORY, phrases=("no earlier ovarian cancer", "earlier ovarian cancer"),
           synonyms=("historyoc", "history of ovarian cancer", "previous ovarian cancer",
                     "personal history of ovarian cancer")),
    yes_no("inherited_risk", "Inherited risk", Level.EXAM,
           "A known BRCA or Lynch variant, or a family history that suggests one.", optional=True,
           place=Place.HISTORY, phrases=("no known inherited risk", "inherited risk")),
    yes_no("acute_pain", "Acute pain", Level.EXAM,
           "Pelvic pain of sudden onset, as in torsion or rupture.", optional=True,
           place=Place.HISTORY, phrases=("no acute pain", "acute pain")),
    yes_no("late_menopause", "Menopause 5+ years ago", Level.EXAM,
           "Five years or more since the menopause. If that is unknown, she is 55 or older.",
           optional=True, place=Place.OPINION, phrases=("early menopause", "late menopause")),
    Field("ca125", "CA 125", Kind.NUMBER, Level.EXAM,
          "The serum level, if there is a result. One beyond the assay's range is typed as "
          "reported, such as <5 or >5000.", place=Place.MARKERS,
          unit="U/mL", low=0, above_low=True, high=100_000, censored=True, optional=True,
          synonyms=("serum ca125", "ca125 level", "serum ca125 level", "ca125 value", "preop ca125",
                    "preoperative ca125", "cancer antigen 125")),
    Field("ca125_status", "Without a CA 125", Kind.CHOICE, Level.EXAM,
          "Why there is no result.", optional=True, place=Place.MARKERS, phrase="CA 125 {}",
          choices=(Choice("pending", "Pending", "P", "Requested, and not yet back.", ("awaited",)),
                   Choice("not-requested", "Not requested", "N", synonyms=("not done",)))),
)  # fmt: skip

_LESION = (
    Field("side", "Side", Kind.CHOICE, Level.OVARY, "The patient's left or right.",
          place=Place.SIDE, optional=True, synonyms=("laterality", "lesion side"),
          choices=(Choice("left", "Left", "L", synonyms=("l", "lt")),
                   Choice("right", "Right", "R", synonyms=("r", "rt")),
                   Choice("uncertain", "Uncertain", "U", synonyms=("unclear", "midline")))),
    Field("finding", "Finding", Kind.CHOICE, Level.OVARY,
          "The state of the ovary and adnexa on that side. Left empty, there is a lesion.",
          optional=True, phrase="{}",
          choices=(
              Choice("none", "Normal", "N", "The ovary is seen, and is normal.", ("no lesion",),
                     phrase="normal ovary"),
              Choice("lesion", "Lesion", "L",
                     "Something to describe, in the ovary or beside it."),
              Choice("not-seen", "Not seen", "S", "The ovary is not found, and no mass is seen.",
                     ("not visualised", "not visualized"), phrase="ovary not seen"),
              Choice("removed", "Removed", "R", "The ovary has been removed, and no mass is seen.",
                     phrase="ovary removed"),
              Choice("not-assessable", "Not assessable", "A",
                     "Technical reasons prevent a description that is needed."))),
    Field("lesion_type", "Lesion type", Kind.CHOICE, Level.LESION,
          "The lesion's structure, in IOTA terms. Clot, a dermoid's plug and tubal folds are not "
          "solid tissue.",
          place=Place.TYPE, phrase="{} cyst",
          synonyms=("tumour type", "tumor type", "locularity", "morphology", "type of lesion",
                    "type of tumour", "type of tumor"),
          choices=(
              Choice("unilocular", "Unilocular", "1", "One cavity, with no solid tissue."),
              Choice("unilocular-solid", "Unilocular-solid", "2",
                     "One cavity, with a solid part or a papillation."),
              Choice("multilocular", "Multilocular", "3",
                     "Two or more cavities, with no solid tissue."),
              Choice("multilocular-solid", "Multilocular-solid", "4",
                     "Two or more cavities, with a solid part or a papillation."),
              Choice("solid", "Solid", "5", "Solid tissue fills 80% or more of a section.",
                     phrase="solid tumour"))),
    Field("lesion_mm", "Lesion size", Kind.NUMBER, Level.LESION,
          "The largest diameter of the lesion, or all three, as 42 x 35 x 30.", diameters=True,
          place=Place.TYPE, unit="mm", low=1, high=1000,
          synonyms=("lesion", "lesion diameter", "max diam lesion", "tumour size", "tumor size",
                    "tumour diameter", "tumor diameter", "max lesion diameter", "lesdmax",
                    "maximum lesion diameter", "maximal diameter of the lesion", "max diameter",
                    "maximum diameter", "largest diameter")),
    Field("solid_mm", "Solid part", Kind.NUMBER, Level.LESION,
          "The largest diameter of the largest solid part; 0 if none. Papillations count. Clot, a "
          "dermoid's plug and tubal folds do not.", diameters=True,
          place=Place.STRUCTURE, phrase="largest solid component {} mm",
          unit="mm", low=0, high=1000,
          synonyms=("solid size", "solid diameter", "solid component", "max diam solid", "maxsol",
                    "solid part size", "solid part diameter", "solid component diameter",
                    "max solid diameter", "largest solid part", "largest solid component",
                    "maximal diameter of the largest solid part", "soldmax")),
    Field("locules", "Locules", Kind.COUNT, Level.LESION,
          "The number of cyst cavities. An incomplete septum makes none.",
          place=Place.STRUCTURE, phrase="{} locules",
          low=0, high=1000, synonyms=("number of locules", "locule count", "no of locules"),
          choices=(Choice("1", "1", "1", phrase="1 locule"), Choice("2", "2", "2"),
                   Choice("3", "3", "3"),
                   Choice("3-10", "3–10", synonyms=("3 to 10",), counts_as=3),
                   Choice("4-10", "4–10", "4", synonyms=("4 to 10",), counts_as=4),
                   Choice(">10", ">10", ">",
                          synonyms=("more than 10", "≥11", "11+"), counts_as=11))),
    Field("papillations", "Papillations", Kind.COUNT, Level.LESION,
          "The number of solid projections that stand at least 3 mm into a cyst's cavity. Clot, a "
          "dermoid's plug and tubal folds do not count.",
          place=Place.STRUCTURE, phrase="{} papillary projections", low=0, high=1000,
          synonyms=("number of papillations", "papillary count", "papillary projections",
                    "number of papillary projections", "no of papillations", "papnr"),
          choices=(Choice("0", "0", "0", phrase="no papillary projections"),
                   Choice("1", "1", "1", phrase="1 papillary projection"),
                   Choice("2", "2", "2"), Choice("3", "3", "3"),
                   Choice(">3", ">3", ">", synonyms=("more than 3", "≥4", "4+"), counts_as=4))),
    Field("wall", "Wall", Kind.CHOICE, Level.LESION,
          "The inner surface of a cyst, or the outer contour of a solid tumour.",
          place=Place.STRUCTURE, phrase="{} inner wall",
          synonyms=("contour", "cyst wall", "inner wall"),
          choices=(Choice("smooth", "Smooth", "S", "Even all round.", ("regular",)),
                   Choice("irregular", "Irregular", "I",
                          "Uneven anywhere. A papillation makes a cyst's wall irregular."))),
    yes_no("thick_septa", "Septa over 3 mm", Level.LESION, "A septum is thicker than 3 mm.",
           place=Place.STRUCTURE, phrases=("no septum over 3 mm", "septa over 3 mm"),
           synonyms=("sept", "septa > 3 mm", "thick septations")),
    Field("content", "Content", Kind.CHOICE, Level.LESION, "How most of the cyst fluid looks.",
          place=Place.CONTENT, phrase="{} content", synonyms=("cyst content", "echogenicity"),
          choices=(
              Choice("anechoic", "Anechoic", "1", "Black, with no echoes.", ("clear",)),
              Choice("low-level", "Low-level", "2", "Faint, even echoes, as in mucin."),
              Choice("ground-glass", "Ground glass", "3",
                     "Dense, even echoes, as in an endometrioma.", phrase="ground-glass content"),
              Choice("haemorrhagic", "Haemorrhagic", "4", "Fibrin strands, a web or a clot.",
                     ("hemorrhagic",)),
              Choice("mixed", "Mixed", "5", "Several kinds of echo, as in a dermoid."),
              Choice("none", "No fluid", "6", "The lesion holds no cyst fluid.",
                     phrase="no cyst fluid"))),
    yes_no("shadows", "Acoustic shadows", Level.LESION,
           "The echo is lost behind a broad part of the lesion. Edge shadows do not count.",
           place=Place.CONTENT, phrases=("no acoustic shadows", "acoustic shadows"),
           synonyms=("shadowing", "acoustic shadowing")),
    Field("typical_lesion", "Typical lesion", Kind.CHOICE, Level.LESION,
          "For O-RADS: the lesion has the classic look of one of these.",
          place=Place.TYPICAL, phrase="typical appearance: {}", optional=True,
          synonyms=("classic lesion",),
          choices=(
              Choice("haemorrhagic", "Haemorrhagic cyst", "1",
                     "One locule, with a fibrin net or a retracting clot.", ("hemorrhagic",)),
              Choice("dermoid", "Dermoid", "2",
                     "Up to three locules, with a bright part that shadows, bright lines and "
                     "dots, or floating spheres.", ("dermoid cyst",)),
              Choice("endometrioma", "Endometrioma", "3",
                     "Up to three locules, with smooth walls and even, ground-glass echoes."),
              Choice("paraovarian", "Paraovarian cyst", "4", "A simple cyst apart from the ovary."),
              Choice("peritoneal-inclusion", "Peritoneal inclusion cyst", "5",
                     "Fluid that follows the organs' outlines, with the ovary in it or beside it."),
              Choice("hydrosalpinx", "Hydrosalpinx", "6",
                     "Tubular and anechoic. It may have incomplete septa and short folds."),
              Choice("corpus-luteum", "Corpus luteum", "7",
                     "Thick-walled, crenulated or solid-looking, with flow only around it."))),
)  # fmt: skip

_DOPPLER = (
    Field("colour_score", "Colour score", Kind.COUNT, Level.LESION,
          "The amount of blood flow in the lesion as a whole.",
          place=Place.FLOW, low=1, high=4,
          synonyms=("color score", "colscore", "colour doppler score", "color doppler score"),
          choices=(Choice("1", "1 None", "1", "No flow can be found.", ("none", "no flow"),
                          phrase="colour score 1 (no flow)"),
                   Choice("2", "2 Minimal", "2", "Minimal flow.", ("minimal", "minimal flow"),
                          phrase="colour score 2 (minimal flow)"),
                   Choice("3", "3 Moderate", "3", "Moderate flow.",
                          ("moderate", "moderate flow"), phrase="colour score 3 (moderate flow)"),
                   Choice("4", "4 Very strong", "4", "Very strong flow.",
                          ("very strong", "very strong flow", "strong", "marked"),
                          phrase="colour score 4 (very strong flow)"))),
    yes_no("papillary_flow", "Flow in a papillation", Level.LESION,
           "Colour Doppler shows flow inside at least one papillation.",
           place=Place.FLOW, phrases=("no flow in a papillation", "flow in a papillation"),
           synonyms=("papflow", "papillation flow")),
    yes_no("internal_flow", "Flow inside", Level.LESION,
           "Flow inside the lesion's contents. Flow in its wall or septa alone does not count.",
           optional=True, place=Place.FLOW,
           phrases=("flow in the wall or septa only", "flow inside the lesion")),
    Field("pi", "PI", Kind.NUMBER, Level.LESION, "Pulsatility index.",
          place=Place.INDICES, low=0, high=20,
          optional=True, synonyms=("pulsatility index",)),
    Field("ri", "RI", Kind.NUMBER, Level.LESION, "Resistance index.",
          place=Place.INDICES, low=0, high=1,
          optional=True, synonyms=("resistance index", "resistive index")),
    Field("psv", "PSV", Kind.NUMBER, Level.LESION, "Peak systolic velocity.",
          place=Place.INDICES, unit="cm/s",
          low=0, high=300, optional=True, synonyms=("peak systolic velocity",)),
    Field("tamx", "TAMX", Kind.NUMBER, Level.LESION, "Time-averaged maximum velocity.",
          place=Place.INDICES,
          unit="cm/s", low=0, high=300, optional=True, synonyms=("tamxv", "tamax")),
)  # fmt: skip

_PELVIS = (
    yes_no("bilateral", "Bilateral", Level.EXAM, "Both sides have a lesion.",
           place=Place.PELVIS, phrases=("not bilateral", "bilateral lesions"),
           synonyms=("bilat", "bilateral mass", "bilateral lesions")),
    yes_no("ascites", "Ascites", Level.EXAM, "Fluid reaches outside the pouch of Douglas.",
           place=Place.PELVIS, phrases=("no ascites", "ascites"),
           synonyms=("asc", "abdominal fluid")),
    yes_no("ascites_other_cause", "Other cause", Level.EXAM,
           "The ascites has another known cause, such as liver or heart failure.", optional=True,
           place=Place.PELVIS, seldom=True,
           phrases=("no other known cause of the ascites", "the ascites has another cause")),
    yes_no("metastases", "Peritoneal deposits", Level.EXAM,
           "Intra-abdominal deposits or peritoneal nodules are seen.",
           place=Place.PELVIS, phrases=("no peritoneal deposits", "peritoneal deposits"),
           synonyms=("metastasis", "peritoneal nodules", "intra-abdominal metastases")),
    Field("impression", "Your impression", Kind.CHOICE, Level.LESION,
          "The examiner's own diagnosis. No score uses it, but malignant raises the plan.",
          place=Place.OPINION, phrase="examiner's impression: {}",
          optional=True, synonyms=("examiner impression", "subjective assessment", "assessor"),
          choices=(Choice("benign", "Benign", "B"), Choice("uncertain", "Uncertain", "U"),
                   Choice("malignant", "Malignant", "M"))),
)  # fmt: skip

_DIAGNOSES = {
    "functional": "Functional cyst", "simple": "Simple cyst", "haemorrhagic": "Haemorrhagic cyst",
    "endometrioma": "Endometrioma", "dermoid": "Dermoid", "serous": "Serous cystadenoma",
    "mucinous": "Mucinous cystadenoma", "cystadenofibroma": "Cystadenofibroma",
    "fibroma": "Fibroma or thecoma", "fibroid": "Pedunculated fibroid",
    "paraovarian": "Paraovarian cyst", "hydrosalpinx": "Hydrosalpinx", "abscess": "Abscess",
    "peritoneal-inclusion": "Peritoneal inclusion cyst", "borderline": "Borderline tumour",
    "invasive": "Invasive epithelial cancer", "germ-cell": "Malignant germ cell tumour",
    "stromal": "Sex cord-stromal tumour", "metastasis": "Metastasis", "other": "Other",
}  # fmt: skip


def _text(name: str, label: str, definition: str, place: Place, most: float = math.inf) -> Field:
    return Field(
        name, label, Kind.TEXT, Level.EXAM, definition, high=most, optional=True, place=place
    )


_CONSULTATION = (
    Field("specific_diagnosis", "Your diagnosis", Kind.CHOICE, Level.LESION,
          "The kind of tumour that the examiner thinks most likely.", optional=True,
          place=Place.OPINION, seldom=True, phrase="most likely diagnosis: {}",
          choices=tuple(Choice(value, label) for value, label in _DIAGNOSES.items())),
    Field("earlier_mm", "Earlier size", Kind.NUMBER, Level.LESION,
          "This lesion's diameters at its earlier scan, here or elsewhere.", unit="mm", low=1,
          high=1000, diameters=True, optional=True, place=Place.EARLIER),
    Field("earlier_date", "Earlier scan", Kind.DATE, Level.LESION, "The day of that scan.",
          optional=True, place=Place.EARLIER),
    _text("indication", "Indication", "Why the scan was requested.", Place.REFERRAL),
    _text("referrer", "Referrer", "Who requested the scan.", Place.REFERRAL),
    Field("accession", "Accession", Kind.TEXT, Level.EXAM, "The hospital's number for the request.",
          place=Place.REFERRAL, seldom=True, optional=True, identifies=True,
          synonyms=("accession number",)),
    Field("route", "Route", Kind.CHOICE, Level.EXAM, "How she was scanned.", optional=True,
          place=Place.TECHNIQUE, phrase="{} scan",
          choices=(Choice("transvaginal", "Vaginal", "V", "", ("tv", "tvs", "tvus"),
                          phrase="transvaginal scan"),
                   Choice("transabdominal", "Abdominal", "A", "", ("ta", "tas"),
                          phrase="transabdominal scan"),
                   Choice("both", "Both", "B", phrase="transvaginal and transabdominal scan"),
                   Choice("transrectal", "Rectal", "R", phrase="transrectal scan"))),
    _text("limitations", "Limitations", "What hindered the scan.", Place.TECHNIQUE),
    _text("uterus", "Uterus", "Its position, size and look.", Place.UTERUS),
    Field("endometrium_mm", "Endometrium", Kind.NUMBER, Level.EXAM,
          "The thickness of both layers.", unit="mm", low=0, high=100, optional=True,
          place=Place.UTERUS, phrase="endometrium {} mm", synonyms=("endometrial thickness",)),
    Field("free_fluid_mm", "Free fluid depth", Kind.NUMBER, Level.EXAM,
          "The depth of fluid in the pouch of Douglas; 0 if none.", unit="mm", low=0, high=300,
          optional=True, place=Place.UTERUS, phrase="free fluid {} mm deep"),
    _text("comment", "Comment", "Any other finding.", Place.SUMMARY, 4000),
    _text("conclusion", "Conclusion", "The examiner's own summary.", Place.SUMMARY, 4000),
    Field("own_action", "Your own plan", Kind.CHOICE, Level.EXAM,
          "A plan other than the program's. The report shows both.", optional=True,
          place=Place.OWN_PLAN,
          choices=(Choice("none", "No follow-up", "N"), Choice("rescan", "Rescan", "R"),
                   Choice("gynaecologist", "Gynaecologist", "G"),
                   Choice("specialist-imaging", "Specialist imaging", "S"),
                   Choice("oncology", "Oncology", "O"))),
    Field("own_rescan_months", "Scan again in", Kind.NUMBER, Level.EXAM,
          "The months to the next scan, in the examiner's own plan.", unit="months", low=0,
          above_low=True, high=60, optional=True, place=Place.OWN_PLAN),
    _text("own_plan_reason", "Reason for your plan", "Why it differs.", Place.OWN_PLAN),
)  # fmt: skip

_RECORD = (
    yes_no("oncology_centre", "Oncology centre", Level.CLINIC,
           "The scan is done in a tertiary centre that has a gynaecological oncology unit.",
           synonyms=("oncology center",)),
    Field("outcome", "Outcome", Kind.CHOICE, Level.RECORD,
          "The histology. Borderline, invasive and metastatic all count as malignant.",
          optional=True,
          synonyms=("histology", "pathology", "histopathology", "final diagnosis",
                    "histological diagnosis", "histological type", "final histology", "histotype",
                    "malignant", "malignancy", "is malignant", "cancer"),
          choices=(Choice("benign", "Benign", "B"), Choice("malignant", "Malignant", "M"),
                   Choice("borderline", "Borderline", "O"),
                   Choice("invasive", "Primary invasive", "I"),
                   Choice("metastatic", "Metastatic", "T"))),
    yes_no("simulated", "Simulated", Level.RECORD, "The row is no real patient.", optional=True),
)  # fmt: skip

FIELDS = {
    field.name: field
    for field in (*_IDENTITY, *_HISTORY, *_LESION, *_DOPPLER, *_PELVIS, *_RECORD, *_CONSULTATION)
}
"""All fields by name. Those of one place stand on the form in this order."""


def _names(test: Callable[[Field], bool]) -> tuple[str, ...]:
    return tuple(name for name, field in FIELDS.items() if test(field))


ONCE_PER_EXAM = _names(lambda field: field.level in (Level.PATIENT, Level.EXAM))
PER_LESION = _names(lambda field: field.level in (Level.OVARY, Level.LESION))
IDENTIFYING = _names(lambda field: field.identifies)
FREE_TEXT = _names(lambda field: field.free_text)
PERSONAL = _names(lambda field: field.identifies or field.free_text)
"""Whatever may name a person. It stays out of models, logs and anonymous exports."""
CLINICAL = _names(
    lambda field: (
        field.name in (*ONCE_PER_EXAM, *PER_LESION)
        and field.name not in PERSONAL
        and field.kind is not Kind.DATE
    )
)
"""Her history and the findings: what a copy of a case shares with it, under any name or date."""

SIDES = ("right", "left")

KEY_IMAGES, LINKED_STUDY = "key_images", "linked_study"
ATTACHED = {KEY_IMAGES: "Key images", LINKED_STUDY: "Linked study"}
"""Among an exam's texts, with their labels, but no fields: see `attachments`."""


def fields_at(*places: Place) -> list[Field]:
    return [field for place in places for field in FIELDS.values() if field.place is place]


def label_of(name: str) -> str:
    """A field's label. A local model's own input, such as HE4, goes by its name."""
    return FIELDS[name].label if name in FIELDS else ATTACHED.get(name, name)
