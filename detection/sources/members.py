"""The files in a folder or a zip."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from detection.sources.files import Findings, InputFile, OtherContentError, refuse_bomb
from detection.sources.formats import Format, recognise

_DATA = re.compile(r"(?i)\.(?:csv|tsv|txt|jsonl?|ndjson|parquet|xlsx|zip|gz|bz2|xz)$|^part-[^.]*$")
_ARCHIVED_TWEETS = re.compile(r"(?i)^tweets?(?:-part[0-9]+)?\.js$")
_HIDDEN = (".", "~$", "__MACOSX")


def is_container(file: InputFile) -> bool:
    return (not file.member and file.path.is_dir()) or recognise(file) is Format.ZIP


def members(file: InputFile) -> Iterator[InputFile]:
    """Yield the data files in a folder or a zip, in order of name; any other file, itself."""
    if not is_container(file):
        yield file
    elif file.member:
        raise file.error("a zip inside a zip; unzip the outer one")
    elif file.path.is_dir():
        paths = {p.relative_to(file.path).as_posix(): p for p in file.path.rglob("*")}
        sizes = {name: path.stat().st_size for name, path in paths.items() if path.is_file()}
        for name, part in _parts(file, sizes):
            yield replace(part, path=paths[name])
    else:
        with file.naming_failures(), file.unpacked_path() as path, zipfile.ZipFile(path) as archive:
            sizes = {e.filename: e.file_size for e in archive.infolist() if not e.is_dir()}
            refuse_bomb(file, file.path.stat().st_size, sum(sizes.values()))
            for name, part in _parts(file, sizes):
                yield replace(part, member=(archive, archive.getinfo(name)))


def _parts(file: InputFile, sizes: dict[str, int]) -> Iterator[tuple[str, InputFile]]:
    names = _wanted(sorted(sizes))
    if not names:
        raise file.error("no CSV, JSON, Parquet or XLSX file in it", OtherContentError)
    total, done = sum(sizes[name] for name in names) or 1, 0
    for name in names:

        def tell(share: float, done: int = done, size: int = sizes[name]) -> None:
            file.tell((done + share * size) / total)

        label = f"{file.name.rstrip('/')}/{name}"
        yield name, replace(file, shown_as=label, watcher=tell, findings=Findings())
        done += sizes[name]


def _wanted(names: list[str]) -> list[str]:
    """Of an account archive's scripts, which hold private messages too, only the tweets."""
    paths = [PurePath(name) for name in names]
    return [
        name
        for name, path in zip(names, paths, strict=True)
        if (_DATA.search(path.name) or _ARCHIVED_TWEETS.match(path.name))
        and not any(part.startswith(_HIDDEN) for part in path.parts)
    ]
