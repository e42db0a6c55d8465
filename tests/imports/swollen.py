"""Small files that stand for huge ones."""

import base64
import io
import itertools
import random
import sys
import zipfile
import zlib

import docx
import pytest
import xlwt
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from tests.imports.files import xlsx
from tests.support.analysis import LI, ZHANG
from tests.support.client import TITLES, record

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit and /proc")
MB = 1024 * 1024
ROW = record(ZHANG, LI, "2024-01-05 10:00:00")
WORDS = b"BT /F 9 Tf (Words) Tj ET "
SHEET = "xl/worksheets/sheet1.xml"


def repacked(package, part, mark, pieces):
    """The zip file with these pieces put in before `mark` in one part."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(package)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, True, 1) as new:
        for name in old.namelist():
            before, found, after = old.read(name).partition(mark)
            assert found or name != part
            with new.open(name, "w") as member:
                for piece in itertools.chain([before], pieces if name == part else [], [found, after]):
                    member.write(piece)
    return out.getvalue()


def megabytes(count, unit):
    return itertools.repeat(unit * (MB // len(unit)), count)


def workbook(pieces, part=SHEET, mark=b"</sheetData>"):
    return repacked(xlsx(Calls=[TITLES, ROW]), part, mark, pieces)


def word(pieces):
    docx.Document().save(blank := io.BytesIO())
    return repacked(blank.getvalue(), "word/document.xml", b"</w:body>", pieces)


def padded(package):
    """With a part that does not compress, so that the whole file seems to unpack to little."""
    with zipfile.ZipFile(out := io.BytesIO(package), "a") as archive:
        archive.writestr("padding.bin", random.Random(1).randbytes(5 * MB))
    return out.getvalue()


def diluted(count, unit):
    """Megabytes of XML, with just enough that does not compress in the same part."""
    noise = random.Random(1)
    for piece in megabytes(count, unit):
        yield b"<!--%s-->%s" % (base64.b64encode(noise.randbytes(8000)), piece)


def far_cells(sheets):
    book = xlwt.Workbook()
    for at in range(sheets):
        sheet = book.add_sheet(str(at))
        sheet.write(0, 0, 1)
        sheet.write(65_535, 255, 1)
    book.save(out := io.BytesIO())
    return out.getvalue()


def pdf(pieces, form=(), pages=1):
    """Each page draws `pieces`, which may draw `form` with `/X Do`."""
    writer = PdfWriter()

    def stream(pieces, **entries):
        made, packer = StreamObject(), zlib.compressobj(1)
        made.set_data(b"".join([*map(packer.compress, pieces), packer.flush()]))
        made.update(named(Filter=NameObject("/FlateDecode"), **entries))
        return writer._add_object(made)

    def named(**entries):
        return DictionaryObject({NameObject(f"/{name}"): entry for name, entry in entries.items()})

    fonts = named(F=named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")))
    forms = named(X=stream(form, Subtype=NameObject("/Form"), Resources=named(Font=fonts)))
    shared = named(Resources=named(Font=fonts, XObject=forms), Contents=stream(pieces))
    for _ in range(pages):
        writer.add_blank_page(100, 100).update(shared)
    writer.write(out := io.BytesIO())
    return out.getvalue()
