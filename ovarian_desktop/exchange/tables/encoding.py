"""From a file's bytes to text."""

import codecs
import locale
import re
import sys
from itertools import islice

from ovarian_desktop.refusal import Refusal

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac-roman": "Western European (Mac)",
}
"""Those that the preview offers. The command line takes any that Python knows."""

UNDECODED = "\ufffd"
"""Stands for bytes that are no character, so that they spoil their own cell only."""

# Excel writes CSV in its machine's code page. More candidates would confuse short files.
_LOCAL = locale.getencoding() if sys.platform == "win32" else "cp1252"
_CANDIDATES = {"utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "cp1250", "cp1251", "cp932"}
_LOCAL_ADVANTAGE = 0.01


def decode(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding, "replace").removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        raise Refusal(f"There is no encoding “{encoding}”. Try {', '.join(ENCODINGS)}.") from None


def likeliest_encoding(content: bytes) -> str:
    if not (evidence := _evidence(content)):
        return "utf-8"
    import chardet

    found = chardet.detect_all(
        evidence,
        ignore_threshold=True,
        compat_names=False,
        include_encodings={*_CANDIDATES, _LOCAL.replace("cp65001", "utf-8")},
    )
    best = max(
        found, key=lambda it: it["confidence"] + _LOCAL_ADVANTAGE * (it["encoding"] == _LOCAL)
    )
    if best["encoding"] is None:
        raise Refusal(
            "It is not a table, or its encoding is unknown. Save it as CSV UTF-8 or xlsx."
        )
    return best["encoding"].removesuffix("-sig")


def _evidence(content: bytes) -> bytes:
    """The cells outside ASCII: among a table's figures, its few names would count for nothing."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in content[:2]:
        return content[:1000]
    lines = islice((line for line in content.splitlines() if not line.isascii()), 1000)
    cells = re.split(rb"[,;\t\0]", b",".join(lines))
    return b" ".join(dict.fromkeys(cell for cell in cells if not cell.isascii()))


def encoding_name(encoding: str) -> str:
    name = codecs.lookup(encoding).name
    if name not in ENCODINGS:
        return name
    return ENCODINGS[name] if name.startswith("utf") else f"{ENCODINGS[name]} ({name})"
