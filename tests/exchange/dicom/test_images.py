from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from pydicom import Dataset, dcmread, uid
from pydicom.encaps import encapsulate

from ovarian_desktop.exam.attachments import with_study
from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.exchange.dicom import images
from ovarian_desktop.exchange.dicom.identity import OtherPatient, require_belongs
from ovarian_desktop.exchange.dicom.images import first_frame, image_from, read_image, scale
from ovarian_desktop.refusal import Refusal
from tests.exchange.dicom.made_up import ANNA, IN_THE_WHEEL, TODAY, as_file, grey_of, png, scan


@pytest.mark.filterwarnings("ignore:::pydicom")
@pytest.mark.parametrize(
    ("name", "size", "mean", "centimetres"),
    [
        ("OBXXXX1A_rle", (800, 600), 31.83, 0.026229),
        ("gdcm-US-ALOKA-16", (640, 480), 15498.48, 0.038265),
        ("JPGLosslessP14SV1_1s_1f_8b", (1024, 768), 17.26, 0.025477),
        ("US1_J2KI", (640, 480), 34.69, None),
        ("YBR_422", (800, 555), 15.65, 0.00616),
        ("examples_ybr_color", (320, 240), 9.47, None),
        ("examples_palette", (800, 350), 53.66, None),
        ("ExplVR_BigEnd", (80, 60), 171.58, None),
    ],
)
def test_real_scanners_files_decode(request, name, size, mean, centimetres):
    if not (path := IN_THE_WHEEL / f"{name}.dcm").exists():
        path = request.getfixturevalue("shared") / "dicom" / f"{name}.dcm"
    dataset = dcmread(path)
    assert first_frame(dataset, name).mean() == pytest.approx(mean, abs=0.1)
    assert scale(dataset) == (centimetres and pytest.approx((centimetres,) * 2, rel=1e-3))
    assert Image.open(BytesIO(read_image(path).jpeg)).size == size


@pytest.mark.filterwarnings("ignore:::pydicom")
@pytest.mark.parametrize("kind", ["plain", "rle", "png", "jpeg"])
def test_a_half_copied_file_is_refused(kind):
    dataset = scan(ANNA)
    noise = np.random.default_rng(1).integers(0, 255, (60, 80), np.uint8)
    dataset.PixelData, file = noise.tobytes(), BytesIO()
    if kind == "rle":
        dataset.compress(uid.RLELossless)
    if kind in ("png", "jpeg"):
        Image.fromarray(noise).save(file, kind)
    whole = file.getvalue() or as_file(dataset)
    assert grey_of(image_from(whole, "a").jpeg) == pytest.approx(noise.mean(), abs=1)
    for length in range(0, len(whole) - 30, 97):
        with pytest.raises(Refusal):
            image_from(whole[:length], "a")


def test_too_large_an_image_is_refused_before_it_is_decoded(monkeypatch, tmp_path):
    monkeypatch.setattr(images, "MOST_PIXELS", 5000)
    monkeypatch.setattr(images, "pixel_array", None)
    understated, file = scan(ANNA), BytesIO()
    Image.new("L", (100, 100)).save(file, "JPEG")
    understated.PixelData = encapsulate([file.getvalue()])
    understated.file_meta.TransferSyntaxUID = uid.JPEGBaseline8Bit
    for content in (
        png(size=(100, 100)),
        as_file(scan(ANNA, shape=(99, 99))),
        as_file(understated),
    ):
        with pytest.raises(Refusal, match="million pixels"):
            image_from(content, "a")
    deflated = scan(ANNA)
    deflated.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    with pytest.raises(Refusal, match="Deflated"):
        image_from(as_file(deflated), "a")
    monkeypatch.setattr(images, "MOST_BYTES", 10)
    (tmp_path / "a.png").write_bytes(png())
    with pytest.raises(Refusal, match=r"a\.png is larger"):
        read_image(tmp_path / "a.png")


def test_an_image_is_kept_small_with_square_pixels_and_white_as_white():
    dataset, region = scan(ANNA, 55, (1000, 2048)), Dataset()
    dataset.PhotometricInterpretation = "MONOCHROME1"
    region.RegionSpatialFormat, region.RegionLocationMaxX1, region.RegionLocationMaxY1 = 1, 99, 99
    region.PhysicalUnitsXDirection = region.PhysicalUnitsYDirection = 3
    region.PhysicalDeltaX, region.PhysicalDeltaY = 0.02, 0.03
    dataset.SequenceOfUltrasoundRegions = [region]
    image = image_from(as_file(dataset), "a")
    assert (Image.open(BytesIO(image.jpeg)).size, grey_of(image.jpeg)) == ((1024, 750), 200)
    assert image.study == replace(ANNA, indication="")


def test_a_file_is_hers_only_if_the_identifiers_agree():
    typed = Exam({"patient_id": " P1", "birth_date": "4 Mar 1961", "exam_date": str(TODAY)})
    linked = with_study(typed, ANNA)
    for exam in (typed, linked):
        require_belongs(exam, replace(ANNA, dicom_name="Married^Anna", issuer=""), "It")
        for other in ({"patient_id": "P12"}, {"birth_date": "1961-04-03"}, {"uid": ""}):
            with pytest.raises(OtherPatient):
                require_belongs(exam, replace(ANNA, **other), "It")
    for exam, other in (
        (typed, {"date": "2020-01-01"}),
        (linked, {"uid": "2.25.9"}),
        (linked, {"issuer": "B"}),
        (Exam(), {"patient_id": "", "birth_date": "", "date": ""}),
    ):
        with pytest.raises(OtherPatient):
            require_belongs(exam, replace(ANNA, **other), "It")
