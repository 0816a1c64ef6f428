import gzip
import io
import tempfile
import zipfile

import polars as pl
import pytest

from detection.sources.files import scratch
from detection.sources.files.input_file import InputFile
from detection.sources.files.members import members
from detection.sources.texts import read_texts

TABLE = pl.DataFrame({"text": ["one", "two"]})


def zipped(out):
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("texts.csv", TABLE.write_csv())


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("save", [TABLE.write_csv, TABLE.write_parquet, TABLE.write_excel, zipped])
def test_a_scratch_file_is_in_no_folder_and_reads_as_any_other(save, pack, tmp_path, monkeypatch):
    save(out := io.BytesIO())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with scratch.copied(io.BytesIO(pack(out.getvalue())), "a pipe") as path:
        for file in members(InputFile(path)):
            assert read_texts(file)["text"].to_list() == ["one", "two"]
            assert list(tmp_path.iterdir()) == []
