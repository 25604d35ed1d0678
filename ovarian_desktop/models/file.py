"""The model file: a zip of one JSON document, its arrays, and a checksum. Loading runs no code.

`model.json` holds the format's version, the model as `schema` lays it out, and known cases with
their answers. Each array is a `.npy` member, for which the JSON has {"$array": member}.
"""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from ovarian_desktop.models import schema
from ovarian_desktop.models.known_cases import known_cases, replays
from ovarian_desktop.models.privacy import without_patients
from ovarian_desktop.models.risk import RiskModel
from ovarian_desktop.models.tumour_types import TypeModel
from ovarian_desktop.models.upgrades import FORMAT, UPGRADES
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

Model = RiskModel | TypeModel

SUFFIX = ".ovmodel"
MAX_BYTES = 500_000_000

_DOCUMENT, _CHECKSUM = "model.json", "sha256.txt"


def to_bytes(model: Model) -> bytes:
    """A model that was read from format 1 loses its patients' rows here."""
    model = without_patients(model)
    members: dict[str, bytes] = {}

    def store(value: np.ndarray | np.generic) -> object:
        if isinstance(value, np.generic):
            return value.item()
        buffer = io.BytesIO()
        np.save(buffer, value, allow_pickle=False)
        members[name := f"{len(members)}.npy"] = buffer.getvalue()
        return {"$array": name}

    document = {
        "format": FORMAT,
        "model": schema.encode(model),
        "known_cases": list(map(known_cases, model.parts)),
    }
    members[_DOCUMENT] = json.dumps(document, default=store, indent=1).encode()
    members[_CHECKSUM] = _checksum(members)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            # ZipInfo's fixed date makes the same model the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def from_bytes(data: bytes, name: str = "The model file") -> Model:
    """The model, once its checksum and its known cases have been found right."""
    members = _unpack(data, name)
    if members.pop(_CHECKSUM) != _checksum(members):
        raise Refusal(f"{name} is damaged or was edited: its checksum does not match.")

    def restore(value: dict[str, Any]) -> object:
        if "$array" in value:
            return np.load(io.BytesIO(members[value["$array"]]), allow_pickle=False)
        return value

    try:
        document = json.loads(members[_DOCUMENT], object_hook=restore)
        if (version := document["format"]) in (*UPGRADES, FORMAT):
            for older in range(version, FORMAT):
                document = UPGRADES[older](document)
            model = schema.decode(document["model"])
            parts: tuple[Model, ...] = model.parts
            known = zip(parts, document["known_cases"], strict=True)
            replayed = all(replays(part, cases) for part, cases in known)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refusal(f"{name} is damaged: its contents do not make a model.") from error
    if version not in (*UPGRADES, FORMAT):
        raise Refusal(f"{name} has format {version}; this version reads formats 1 to {FORMAT}.")
    if not replayed:
        raise Refusal(f"{name} cannot be trusted: its known cases now give other answers.")
    return model


def save_model(model: Model, path: Path) -> None:
    with atomic_write(path) as file:
        file.write(to_bytes(model))


def load_model(path: Path) -> Model:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _too_large(path.name)
        return from_bytes(path.read_bytes(), path.name)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from error


def _unpack(data: bytes, name: str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if not {_DOCUMENT, _CHECKSUM} <= set(archive.namelist()):
                raise Refusal(f"{name} is not a model file, or a part of it is missing.")
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise _too_large(name)
            return {member: archive.read(member) for member in archive.namelist()}
    except Refusal:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise Refusal(f"{name} is damaged, cut short, or not a model file ({error}).") from error


def _too_large(name: str) -> Refusal:
    return Refusal(f"{name} is over the limit of {MAX_BYTES // 1_000_000} MB for a model file.")


def _checksum(members: dict[str, bytes]) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(members):
        digest.update(name.encode() + hashlib.sha256(members[name]).digest())
    return digest.hexdigest().encode()
