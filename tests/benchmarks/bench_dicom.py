"""What key images cost the record, and the worklist and the PACS at ten times the usual size."""

import os
from contextlib import ExitStack
from itertools import count

import numpy as np

from ovarian_desktop.exam.attachments import with_images
from ovarian_desktop.exchange.dicom.images import image_from
from ovarian_desktop.exchange.dicom.pulling import pull
from ovarian_desktop.exchange.dicom.queries import appointments
from ovarian_desktop.locations import data_folder
from ovarian_desktop.record.clinic import Clinic
from tests.benchmarks.harness import Row, seconds
from tests.exchange.dicom.made_up import ANNA, TODAY, Hospital, appointment, as_file, scan
from tests.record.examples import ADMIN, exam, issued

EXAMS, IMAGES, TURNS = 1000, 3, 101


def speckled():
    """Speckle in the middle of a black screen, which packs about as a scan does."""
    dataset, pixels = scan(ANNA, shape=(768, 1024)), np.zeros((768, 1024), np.uint8)
    pixels[150:650, 260:760] = np.random.default_rng(0).rayleigh(20, (500, 500))
    dataset.PixelData = pixels.tobytes()
    return dataset


def run():
    content = as_file(speckled())
    yield Row("Decode an image of 1024 × 768", seconds(lambda: image_from(content, "it")))
    for rows in (50, 500):
        with Hospital([appointment(ANNA)] * rows).serving() as server:
            taken = seconds(lambda: appointments(server, TODAY), 1)
        yield Row(f"Worklist of {rows}, with the server in the same process", taken)
    for images in (20, 200):
        with Hospital(images=[speckled() for _ in range(images)]).serving() as server:
            yield Row(f"Pull {images} images, likewise", seconds(lambda: pull(server, ANNA), 1))
    image = image_from(image_from(content, "it").jpeg, "it")
    yield Row("An image as it is kept", len(image.jpeg) / 1000, unit="kB")
    home = data_folder()
    with ExitStack() as stack:
        without, attached = (_record(home / str(n), [image] * n, stack) for n in (0, IMAGES))
        size = f"{EXAMS:,} exams with {IMAGES} images each"
        for work in ("Search", "Save"):  # In turns, and the fastest of each: other work only adds.
            pairs = [[seconds(each[work], 1) for each in (attached, without)] for _ in range(TURNS)]
            yield Row(f"{work}, {size}", *np.min(pairs, axis=0), "without images", 1.25)
        for work in ("Attach them", "Backup"):
            yield Row(f"{work}, {size}", seconds(attached[work], 1))
    os.environ["OVARIAN_HOME"] = str(home)


def _record(folder, images, stack):
    os.environ["OVARIAN_HOME"] = str(folder)
    clinic, numbers = stack.enter_context(Clinic.create(*ADMIN)[0]), count()

    def attach():
        hers = exam(draft := f"EX-{next(numbers)}")
        return with_images(hers, 0, [clinic.images.add(i, hers, draft) for i in images]), draft

    def save(hers, draft):
        clinic.cases.save(hers, issued(), draft=draft)

    for _ in range(EXAMS):
        save(*attach())
    waiting = [attach() for _ in range(TURNS)]
    return {
        "Search": lambda: clinic.search.find("ex"),
        "Save": lambda: save(*waiting.pop()),
        "Attach them": attach,
        "Backup": lambda: clinic.backups.back_up(folder / "by hand.ovbackup"),
    }
