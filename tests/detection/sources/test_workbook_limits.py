import io
import zipfile

import openpyxl
import pytest

from detection.core.errors import UserError
from tests.detection.sources.samples import read


def test_a_long_text_that_many_cells_share_is_refused_before_it_is_read(write):
    openpyxl.Workbook().save(empty := io.BytesIO())
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 5_000))
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 32_000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(book := io.BytesIO(), "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, content)
    with pytest.raises(UserError, match="over 200 times its size"):
        read(write(book.getvalue(), "posts.xlsx"))
