"""Workbooks that are zip archives: xlsx and ods."""

import io
import zipfile
import zlib
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError

from ovarian_desktop.exchange.tables.ods import read_ods
from ovarian_desktop.exchange.tables.sheets import (
    DAMAGED_WORKBOOK,
    MAX_UNPACKED_BYTES,
    PASSWORD,
    Sheet,
)
from ovarian_desktop.exchange.tables.xlsx import read_xlsx
from ovarian_desktop.refusal import Refusal

_DAMAGE = (
    CalamineError,
    ParseError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    RuntimeError,
    ValueError,
)


def read_workbook(content: bytes) -> list[Sheet]:
    try:
        parts = _unpacked(content)
        if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
            raise Refusal(PASSWORD)
        if "content.xml" in parts:
            return read_ods(parts["content.xml"])
        if "xl/workbook.bin" in parts:
            raise Refusal("Binary workbooks (xlsb) cannot be read. Save it as xlsx.")
        if "[Content_Types].xml" not in parts:
            raise Refusal("It is a zip archive. Unpack it, and open the table that is in it.")
        return read_xlsx(parts)
    except Refusal:
        raise
    except _DAMAGE as error:
        raise Refusal(DAMAGED_WORKBOOK) from error


def _unpacked(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if any(part.flag_bits & 1 for part in archive.infolist()):
            raise Refusal(PASSWORD)
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Refusal(
                f"It unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
                "Save the table alone, as CSV."
            )
        parts = {}
        for part in archive.infolist():
            # Reading stops at the declared size, and fails if that was understated.
            with archive.open(part) as file:
                parts[part.filename] = file.read(part.file_size + 1)
        return parts
