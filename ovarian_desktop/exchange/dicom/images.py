"""A DICOM, PNG or JPEG image as a key image: one frame, at the size that a report needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from pydicom import Dataset, dcmread, uid
from pydicom.encaps import get_frame
from pydicom.filereader import read_dataset
from pydicom.pixels.processing import apply_color_lut
from pydicom.pixels.utils import pixel_array

from ovarian_desktop.exam.attachments import KeyImage
from ovarian_desktop.exchange.dicom.attributes import settle_character_set, study_in
from ovarian_desktop.refusal import Refusal

MOST_BYTES = 300_000_000
"""Of a file, which may be a clip."""
MOST_PIXELS = 25_000_000
"""Of one frame. A scanner's has one or two million."""
LONGEST_SIDE = 1024
"""As it is kept: 300 dots to the inch at half a page's width."""
_QUALITY = 88
_LOSSLESS_JPEG = (uid.JPEGLosslessSV1, uid.JPEGLossless)
SYNTAXES = (
    uid.ExplicitVRLittleEndian,
    uid.ImplicitVRLittleEndian,
    uid.ExplicitVRBigEndian,
    uid.RLELossless,
    uid.JPEGBaseline8Bit,
    *_LOSSLESS_JPEG,
    uid.JPEG2000Lossless,
    uid.JPEG2000,
)
_PREAMBLE = 132
_TISSUE, _CENTIMETRES = 1, 3


def read_image(path: Path) -> KeyImage:
    try:
        require_bytes(path.stat().st_size, path.name)
        return image_from(path.read_bytes(), path.name)
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.") from error


def image_from(content: bytes, name: str) -> KeyImage:
    with decoding(name):
        if content[_PREAMBLE - 4 : _PREAMBLE] != b"DICM":
            with Image.open(BytesIO(content), formats=("PNG", "JPEG")) as picture:
                require_pixels(*picture.size, name)
                return KeyImage(_kept(ImageOps.exif_transpose(picture)))
        # Before the rest is read, since pydicom would inflate a deflated file without a limit.
        head = BytesIO(content[_PREAMBLE : _PREAMBLE + 10_000])
        meta = read_dataset(head, False, True, stop_when=lambda tag, *_: tag.group != 2)
        _require_syntax(meta.TransferSyntaxUID, name)
        return image_in(dcmread(BytesIO(content)), name)


def image_in(dataset: Dataset, name: str, character_set: str = "") -> KeyImage:
    with decoding(name):
        settle_character_set(dataset, character_set)
        picture = Image.fromarray(_for_display(first_frame(dataset, name), dataset))
        across, down = scale(dataset) or (1, 1)
        number = int(dataset.get("InstanceNumber") or 0)
        return KeyImage(_kept(picture, down / across), study_in(dataset), number)


def require_bytes(count: int, name: str) -> None:
    if count > MOST_BYTES:
        raise Refusal(f"{name} is larger than {MOST_BYTES / 1e6:g} MB.")


def require_pixels(width: int, height: int, name: str) -> None:
    if width * height > MOST_PIXELS:
        raise Refusal(f"{name} has more than {MOST_PIXELS / 1e6:g} million pixels.")


def first_frame(dataset: Dataset, name: str) -> NDArray[Any]:
    """The stored values, before any palette. YBR has become RGB."""
    syntax = dataset.file_meta.TransferSyntaxUID
    _require_syntax(syntax, name)
    if "PixelData" not in dataset:
        raise Refusal(f"{name} holds no picture, or was not copied to its end.")
    require_pixels(dataset.Columns, dataset.Rows, name)
    if syntax.is_compressed and syntax != uid.RLELossless:
        frames = int(dataset.get("NumberOfFrames") or 1)
        frame = get_frame(dataset.PixelData, 0, number_of_frames=frames)
        with Image.open(BytesIO(frame), formats=("JPEG", "JPEG2000")) as picture:
            require_pixels(*picture.size, name)  # It has a size of its own.
            if syntax in _LOSSLESS_JPEG:  # Pillow reads it, but pydicom does not ask it to.
                return np.asarray(picture)
    return pixel_array(dataset, index=0)


def scale(dataset: Dataset) -> tuple[float, float] | None:
    """Centimetres per pixel, across and down, if the regions agree and lie within the image.

    Those of an image that was cropped or resized are stale.
    """
    scales = {
        (abs(region.PhysicalDeltaX), abs(region.PhysicalDeltaY))
        for region in dataset.get("SequenceOfUltrasoundRegions") or ()
        if region.get("RegionSpatialFormat") == _TISSUE
        and region.PhysicalUnitsXDirection == region.PhysicalUnitsYDirection == _CENTIMETRES
        and region.RegionLocationMaxX1 <= dataset.Columns
        and region.RegionLocationMaxY1 <= dataset.Rows
    }
    across, down = scales.pop() if len(scales) == 1 else (0, 0)
    return (across, down) if across / 4 < down < across * 4 else None


def _require_syntax(syntax: uid.UID, name: str) -> None:
    if syntax not in SYNTAXES:
        raise Refusal(f"{name} is stored as {syntax.name}, which is not read. Export it as JPEG.")


def _for_display(pixels: NDArray[Any], dataset: Dataset) -> NDArray[np.uint8]:
    kind = dataset.PhotometricInterpretation
    if kind == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, dataset)[..., :3]
        # Some scanners put 8-bit colours into 16-bit entries.
        pixels = pixels >> 8 if pixels.max() > 255 else pixels
    elif pixels.dtype != np.uint8:
        pixels = _stretched(pixels)
    shown = pixels.astype(np.uint8)
    return 255 - shown if kind == "MONOCHROME1" else shown


def _stretched(pixels: NDArray[Any]) -> NDArray[np.uint8]:
    values = pixels.astype(np.float32) - pixels.min()
    return np.asarray(values * (255 / max(values.max(), 1)), np.uint8)


def _kept(picture: Image.Image, stretch: float = 1) -> bytes:
    """With square pixels, so that a round cyst is round, and without the file's other data."""
    if picture.mode.startswith("I"):
        picture = Image.fromarray(_stretched(np.asarray(picture)))
    width, height = picture.width, picture.height * stretch
    shrink = min(1, LONGEST_SIDE / max(width, height))
    size = max(1, round(width * shrink)), max(1, round(height * shrink))
    resized = picture.convert("RGBA").resize(size, Image.Resampling.LANCZOS)
    flat, file = Image.new("RGB", size), BytesIO()
    flat.paste(resized, mask=resized)
    flat.save(file, "JPEG", quality=_QUALITY, subsampling=0, optimize=True)
    return file.getvalue()


@contextmanager
def decoding(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Image.DecompressionBombError:
        require_pixels(MOST_PIXELS, 2, name)
    except Exception as error:  # The decoders fail in many ways, and may quote the file.
        raise Refusal(
            f"{name} is no whole DICOM, PNG or JPEG image. If it is still being copied, try again."
        ) from error
