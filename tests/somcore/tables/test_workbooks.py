import datetime
import io
import struct
import zipfile

import openpyxl
import pytest

from somcore.tables import Choices, read_table

ROWS = [["name", "a", "b"], ["Åsa", 1.234, 2], ["Bo", -3, 40]]
LOCKED_ODS = {
    "content.xml": bytes(range(256)),
    "META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>",
}


def xlsx(far_cell=None, **sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet[far_cell] = 1
    book.save(content)
    return content.getvalue()


def xls(far_row=None, stream="Workbook", formats=()):
    """The numbers of ROWS as Excel 97 records, in the smallest compound file that holds them.

    `formats` has the number of a built-in format for each column.
    """

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def begin(part):
        return record(0x809, struct.pack("<HH12x", 0x600, part))

    def entry(name, kind, child, start, size):
        title = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBx3i36xiQ", title, len(title), kind, -1, -1, child, start, size)

    cells = [(i, j, it) for i, row in enumerate(ROWS[1:]) for j, it in enumerate(row[1:])]
    cells += [(far_row, 255, 1)] if far_row else []
    styles = b"".join(record(0xE0, struct.pack("<2xH16x", it)) for it in formats)
    book = begin(5) + styles + record(0x85, struct.pack("<I2xBx1s", 37 + len(styles), 1, b"S"))
    book += record(0xA) + begin(0x10)
    for row, column, value in cells:
        book += record(0x203, struct.pack("<HHHd", row, column, column if formats else 0, value))
    book += record(0xA)
    signature = bytes.fromhex("d0cf11e0a1b11ae1")
    fields = (0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, -2, 0, -2, 0, 0)
    header = struct.pack("<8s16x5H10x2i4x6i", signature, *fields).ljust(512, b"\xff")
    chains = struct.pack("<10i", -3, -2, *range(3, 10), -2).ljust(512, b"\xff")
    directory = entry("Root Entry", 5, 1, -2, 0) + entry(stream, 2, -1, 2, 4096)
    return header + chains + directory.ljust(512, b"\0") + book.ljust(4096, b"\0")


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def ods(rows, columns, inside="", kind="float"):
    spaces = " ".join(
        f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"'
        for it in ("office", "table", "text")
    )
    value = (
        'office:value-type="string"' if inside else f'office:value-type="{kind}" office:value="2.5"'
    )
    content = f"""<office:document-content {spaces}><office:body><office:spreadsheet>
        <table:table table:name="S"><table:table-row table:number-rows-repeated="{rows}"
        ><table:table-cell table:number-columns-repeated="{columns}" {value}
        >{inside}</table:table-cell
        ><table:table-cell table:number-columns-repeated="1000"/></table:table-row
        ><table:table-row table:number-rows-repeated="1000000"
        ><table:table-cell table:number-columns-repeated="1024"/></table:table-row></table:table>
        </office:spreadsheet></office:body></office:document-content>"""
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    )


def test_the_first_sheet_of_numbers_is_read_unless_one_is_chosen():
    content = xlsx(Cover=[["Made in", 2024], ["Version", 2]], Data=ROWS, More=[["c"], [7], [9]])
    table = read_table(content, "book.xlsx")
    assert (table.sheets, table.sheet) == (("Cover", "Data", "More"), "Data")
    assert table.dataset().values.tolist() == [[1.234, 2], [-3, 40]]
    assert read_table(content, "book.xlsx", Choices(sheet="More")).dataset().features == ("c",)
    with pytest.raises(ValueError, match="Cover, Data, More"):
        read_table(content, "book.xlsx", Choices(sheet="Nope"))


def test_stored_numbers_keep_their_value_beside_typed_decimal_commas():
    content = xlsx(S=[["a", "b"], [1.234, "1.500"], ["2,5", "7"]])
    assert read_table(content, "t").dataset().values.tolist() == [[1.234, 1500], [2.5, 7]]


def test_dates_are_labels_and_errors_are_reported_by_the_sheets_row():
    day = datetime.date(2024, 3, 1)
    rows = [[], ["Title"], ["day", "a", "b"], [day, 1, 5], [day, "#DIV/0!", 2], [day, 4, 9]]
    table = read_table(xlsx(S=rows), "t")
    assert table.dataset().labels == {"day": ("2024-03-01",) * 3}
    assert any("'#DIV/0!' in row 5" in note for note in table.notes)


def test_an_old_excel_file():
    table = read_table(xls(), "t.xls")
    assert table.dataset().values.tolist() == [[1.234, 2], [-3, 40]]


@pytest.mark.parametrize(
    ("number_format", "cells"),
    [
        ("0%", ("40%", "7%", "-100%")),
        ("0.0 %;[Red]-0.0 %", ("40%", "7%", "-100%")),
        ('0.00"%"', ("0.4%", "0.07%", "-1%")),
        (r"0.00\%", ("0.4%", "0.07%", "-1%")),
        ("0.00_%", ("0.4", "0.07", "-1")),
    ],
)
def test_percents_read_as_in_the_sheets_csv_file(number_format, cells):
    rows = [[], [None, "a", "b"], [None, 0.5, 0.4], [None, 2, 0.07], [None, 9, -1]]
    book, content = openpyxl.load_workbook(io.BytesIO(xlsx(Plain=rows, S=rows))), io.BytesIO()
    for cell in book["S"]["C"]:
        cell.number_format = number_format
    book.save(content)

    def values(file, sheet=None):
        return read_table(file, "t", Choices(sheet=sheet)).dataset().values.tolist()

    text = "a,b\n0.5,{}\n2,{}\n9,{}\n".format(*cells)
    assert values(content.getvalue(), "S") == values(text.encode())
    assert values(content.getvalue(), "Plain") == [row[1:] for row in rows[2:]]


def test_percents_of_ods_and_old_excel_files():
    content = ods(2, 3, kind="percentage")
    assert read_table(content, "t").dataset().values.tolist() == [[250] * 3] * 2
    assert read_table(content, "t", Choices(percent="fraction")).dataset().values[0, 0] == 2.5
    table = read_table(xls(formats=(10, 0)), "t")
    assert table.dataset().values.tolist() == [[123.4, 2], [-300, 40]]


def test_ods_repeats_expand_and_empty_ones_cost_nothing():
    assert read_table(ods(2, 3), "t.ods").dataset().values.tolist() == [[2.5] * 3] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(xlsx(S=[]), "'S' is empty", id="empty"),
        pytest.param(xlsx(S=ROWS)[:-200], "cut short", id="truncated"),
        pytest.param(zipped({"letter.xml": "<a/>"}), "not a workbook", id="other zip"),
        pytest.param(zipped({"data.csv": "a,b"}), "ZIP archive of 'data.csv'", id="zipped CSV"),
        pytest.param(zipped({"run.json": "{}"}), "a saved run, not a table", id="saved run"),
        pytest.param(xls(stream="EncryptedPackage"), "password", id="xlsx with a password"),
        pytest.param(zipped(LOCKED_ODS), "password", id="ods with a password"),
        pytest.param(b"\xd0\xcf\x11\xe0" + bytes(600), "not a workbook", id="damaged xls"),
        pytest.param(zipped({"a.xml": " " * 20_000_001}), "unpacked bytes", id="large"),
        pytest.param(xlsx("Z100000", S=ROWS), "2,600,000 cells", id="sparse"),
        pytest.param(xls(far_row=9999), "2,560,000 cells", id="sparse xls"),
        pytest.param(xls()[:-3000], "cut short", id="truncated xls"),
        pytest.param(ods(3000, 1000), "3,000,000 cells", id="repeated cells"),
        pytest.param(
            ods(300, 100, '<text:p><text:s text:c="1000"/></text:p>'),
            "characters",
            id="repeated spaces",
        ),
        pytest.param(xlsx(S=[["x" * 30_000] * 700]), "unpacked", id="shared text"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(content, "t")
