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
    NotAsked.BOTH_SIDES: "There is a lesion on each side",
}


def doubt_text(doubt: Doubt) -> str:
    return str(doubt)
