"""Small writers of files that the program reads but never writes."""

import struct
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter

_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def write_xlsx(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def write_ods(path, header, rows, after=""):
    """`after` is markup to follow the rows."""

    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{escape(str(value))}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    body = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in (header, *rows)
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        kind = "application/vnd.oasis.opendocument.spreadsheet"
        archive.writestr("mimetype", kind, zipfile.ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {_NAMESPACES}><office:body><office:spreadsheet>"
            f'<table:table table:name="Cases">{body}{after}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def write_sav(path, header, rows, descriptions=None, labels=None, missing=None):
    """Numbers only, uncompressed. The last three arguments are by column name."""
    start = (b"$FL2", b"@(#) SPSS DATA FILE", 2, len(header), 0, 0, len(rows), 100.0)
    parts = [struct.pack("<4s60s5id9s8s64s3x", *start, b"01 Jan 20", b"00:00:00", b" " * 64)]
    for at, name in enumerate(header):
        text = (descriptions or {}).get(name, "").encode()
        codes = (missing or {}).get(name, ())
        short = f"V{at}".ljust(8).encode()
        parts.append(struct.pack("<6i8s", 2, 0, bool(text), len(codes), 0x50802, 0x50802, short))
        if text:
            parts.append(struct.pack("<i", len(text)) + text + b" " * (-len(text) % 4))
        parts.append(struct.pack(f"<{len(codes)}d", *codes))
    for name, meanings in (labels or {}).items():
        parts.append(struct.pack("<2i", 3, len(meanings)))
        for code, meaning in meanings.items():
            padding = b" " * (-(len(meaning) + 1) % 8)
            parts.append(struct.pack("<dB", code, len(meaning)) + meaning.encode() + padding)
        parts.append(struct.pack("<3i", 4, 1, header.index(name) + 1))
    names = "\t".join(f"V{at}={name}" for at, name in enumerate(header)).encode()
    parts += [struct.pack("<4i", 7, 13, 1, len(names)), names, struct.pack("<2i", 999, 0)]
    system_missing = -1.7976931348623157e308
    for row in rows:
        values = (system_missing if value is None else value for value in row)
        parts.append(struct.pack(f"<{len(row)}d", *values))
    path.write_bytes(b"".join(parts))
