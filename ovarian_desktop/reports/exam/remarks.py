"""What is said at a field: why it is not asked, or why its answer deserves a second look."""

from ovarian_desktop.exam.rules import Doubt, NotAsked

NOT_ASKED = {
    NotAsked.NO_LESION: "There is no lesion to describe",
    NotAsked.ONE_LOCULE: "The lesion has one locule",
    NotAsked.NO_SEPTUM: "One locule has no septum",
    NotAsked.TYPE_HAS_NO_SOLID_PART: "This type has no solid part",
    NotAsked.TYPE_HAS_NO_PAPILLATION: "This type has no papillation",
    NotAsked.NO_PAPILLATION: "There is no papillation",
    NotAsked.NO_FLOW: "There is no flow",
    NotAsked.NO_FLOW_TO_MEASURE: "There is no flow to measure",
    NotAsked.PAPILLATION_IN_CYST: "A papillation makes the wall irregular",
    NotAsked.SOLID_TUMOUR: "Locules are not counted in a solid tumour",
    NotAsked.BOTH_SIDES: "A lesion on each side",
    NotAsked.ONE_SIDE_CLEAR: "A side has no lesion",
    NotAsked.BIRTH_DATE: "By the date of birth",
    NotAsked.POSTMENOPAUSAL: "Not after the menopause",
    NotAsked.NO_ASCITES: "Only with ascites",
    NotAsked.CA125_GIVEN: "The result is given",
    NotAsked.NO_LABEL_NEEDS_IT: "Only for some typical lesions",
    NotAsked.NO_OWN_PLAN: "Only with a plan of your own",
}
_DOUBTS = {
    "centimetres": "is {:g} in millimetres?",
    "early-menopause": "is “yes” right at {:g}?",
    "late-menopause": "is “no” right at {:g}?",
    "pregnancy": "is “yes” right after the menopause?",
    "solid-part": "a typical one has no solid part.",
}
_NOT_SOLID = {
    "haemorrhagic": "is the solid part a clot? Then choose a lesion type without solid tissue.",
    "endometrioma": "is the solid part a clot? Then choose a lesion type without solid tissue.",
    "dermoid": "is the solid part its bright plug? Then choose a lesion type without solid tissue.",
    "hydrosalpinx": "are these tubal folds? Then choose a lesion type without solid tissue.",
}


def doubt_text(doubt: Doubt) -> str:
    return _NOT_SOLID.get(str(doubt.about)) or _DOUBTS[doubt.code].format(doubt.about)


def millilitres(volume: float) -> str:
    return f"{volume:.0f} mL" if volume >= 10 else f"{volume:.2g} mL"
