"""The database's random key, wrapped once for each password and once for the recovery code."""

import json
import secrets
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from nacl.exceptions import CryptoError
from nacl.pwhash import argon2id
from nacl.secret import SecretBox
from pydantic import BaseModel, ConfigDict, Field

from ovarian_desktop.record.faults import Damaged, NewerFormat, plain_faults
from ovarian_desktop.record.values import SHORTEST_PASSWORD
from ovarian_desktop.refusal import Refusal
from ovarian_desktop.saving import atomic_write

FORMAT = 1
RECOVERY = ""
"""The owner of the recovery code's slot: no user can have this name."""

PASSES, MEMORY = argon2id.OPSLIMIT_MODERATE, argon2id.MEMLIMIT_MODERATE

# Two copies, because without this small file the whole database is unreadable.
_COPIES = ("keys.json", "keys-spare.json")
# Crockford's base 32, which survives handwriting: there is no I, L, O or U.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_AS_WRITTEN = str.maketrans("OIL", "011", "- \t")


class Slot(BaseModel):
    """The key in a box that one secret opens. The hash's cost is kept so that it can be raised."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="hex", val_json_bytes="hex")

    owner: str
    passes: Annotated[int, Field(ge=argon2id.OPSLIMIT_MIN, le=32)]
    memory: Annotated[int, Field(ge=argon2id.MEMLIMIT_MIN, le=argon2id.MEMLIMIT_SENSITIVE)]
    salt: Annotated[bytes, Field(min_length=argon2id.SALTBYTES, max_length=argon2id.SALTBYTES)]
    box: bytes


class _KeyFile(BaseModel):
    format: int
    slots: list[Slot]


def new_key() -> bytes:
    return secrets.token_bytes(32)


def new_recovery_code() -> str:
    """Five groups of five characters: 125 random bits."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(5)) for _ in range(5))


def wrap(key: bytes, owner: str, secret: str) -> Slot:
    if len(secret) < SHORTEST_PASSWORD:
        raise Refusal(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    salt = secrets.token_bytes(argon2id.SALTBYTES)
    empty = Slot(owner=owner, passes=PASSES, memory=MEMORY, salt=salt, box=b"")
    return empty.model_copy(update={"box": bytes(_box(empty, secret).encrypt(key))})


def unwrap(slots: Iterable[Slot], owner: str, secret: str) -> tuple[bytes, Slot] | None:
    """The key and the slot that gave it, if the secret opens one of the owner's slots."""
    no_memory = None
    for slot in slots:
        if slot.owner == owner:
            try:
                return _box(slot, secret).decrypt(slot.box), slot
            except CryptoError:
                continue
            except Refusal as refusal:  # a damaged slot may ask for more than its spare
                no_memory = refusal
    if no_memory:
        raise no_memory
    return None


def _box(slot: Slot, secret: str) -> SecretBox:
    if slot.owner == RECOVERY:
        secret = secret.upper().translate(_AS_WRITTEN)
    # Keyboards differ in how they compose an accented letter.
    typed = unicodedata.normalize("NFKC", secret).encode(errors="surrogatepass")
    try:
        key = argon2id.kdf(SecretBox.KEY_SIZE, typed, slot.salt, slot.passes, slot.memory)
    except RuntimeError:  # PyNaCl's is a CryptoError too, like a wrong password
        raise Refusal(
            f"A password takes {slot.memory >> 20} MB of memory to check, and this computer has "
            "too little free. Close other programs and try again."
        ) from None
    return SecretBox(key)


def to_bytes(slots: Iterable[Slot]) -> bytes:
    return _KeyFile(format=FORMAT, slots=list(slots)).model_dump_json(indent=1).encode()


def from_bytes(content: bytes, place: Path) -> list[Slot]:
    try:
        if json.loads(content)["format"] <= FORMAT:
            return _KeyFile.model_validate_json(content).slots
    except (ValueError, KeyError, TypeError):
        raise Damaged(place) from None
    raise NewerFormat(place)


def read(folder: Path) -> list[Slot]:
    """The slots of both copies, so that damage to either locks nobody out."""
    slots: list[Slot] = []
    fault: Refusal = Damaged(folder / _COPIES[0])
    with plain_faults(folder):
        for path in (folder / name for name in _COPIES):
            try:
                slots += from_bytes(path.read_bytes(), path)
            except (FileNotFoundError, Damaged):
                continue
            except NewerFormat as newer:  # beside a sound copy, this is damage too
                fault = newer
    if not slots:
        raise fault
    return list(dict.fromkeys(slots))


def write(folder: Path, slots: Iterable[Slot]) -> None:
    content = to_bytes(slots)
    for path in (folder / name for name in _COPIES):
        if not path.exists() or path.read_bytes() != content:
            with atomic_write(path, of_the_record=True) as file:
                file.write(content)
