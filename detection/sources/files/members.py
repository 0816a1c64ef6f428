"""The files in a folder or a zip."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath

from detection.sources.files.formats import Format, is_archived_tweets, recognise
from detection.sources.files.input_file import InputFile, OtherContentError, refuse_bomb

_READ = "csv|tsv|tab|psv|txt|js|jsonl?|ndjson|parquet|pq|xls[xm]|zip|gz|bz2|xz"
# These cannot be read, but may hold posts, so the user must hear that they were passed over.
_UNREAD = "xls|ods|tar|tgz|7z|rar|zst"
# A rotated log has a number or a date after its suffix.
_DATA = re.compile(rf"(?i)\.(?:{_READ}|{_UNREAD})(?:[.-][0-9_-]+)?$|^part-[^.]*$")
_HIDDEN = (".", "~$", "__MACOSX")


def is_container(file: InputFile) -> bool:
    return _is_folder(file) or recognise(file) is Format.ZIP


def members(file: InputFile) -> Iterator[InputFile]:
    """Yield the data files in a folder or a zip, in order of name; any other file, itself."""
    if not is_container(file):
        yield _with_companion_beside(file)
        return
    if file.member:
        raise file.error("a zip inside a zip; unzip the outer one")
    is_empty = True
    for part in _in_folder(file) if _is_folder(file) else _in_zip(file):
        # An account archive has dozens of other scripts, private messages among them.
        if part.suffix != ".js" or is_archived_tweets(part.head()):
            is_empty = False
            yield part
    if is_empty:
        raise file.error("no CSV, JSON, Parquet or XLSX file in it", OtherContentError)


def _is_folder(file: InputFile) -> bool:
    return not file.member and file.path.is_dir()


def _in_folder(folder: InputFile) -> Iterator[InputFile]:
    paths = {path.relative_to(folder.path).as_posix(): path for path in folder.path.rglob("*")}
    sizes = {name: path.stat().st_size for name, path in paths.items() if path.is_file()}
    yield from _parts(folder, sizes, lambda part, name: replace(part, path=paths[name]))


def _in_zip(file: InputFile) -> Iterator[InputFile]:
    with file.open_zip() as archive:
        sizes = {
            entry.filename: entry.file_size for entry in archive.infolist() if not entry.is_dir()
        }
        refuse_bomb(file, file.path.stat().st_size, sum(sizes.values()))
        yield from _parts(
            file, sizes, lambda part, name: replace(part, member=(archive, archive.getinfo(name)))
        )


def _parts(
    file: InputFile, sizes: dict[str, int], locate: Callable[[InputFile, str], InputFile]
) -> Iterator[InputFile]:
    companions = {name: other for name in sizes if (other := _companion(name)) in sizes}
    names = sorted(filter(_is_data, sizes.keys() - companions.values()))
    total, done = sum(sizes[name] for name in names) or 1, 0
    for name in names:

        def tell(share: float, done: int = done, size: int = sizes[name]) -> None:
            file.tell((done + share * size) / total)

        part = replace(_named(file, name), watcher=tell)
        if name in companions:
            other = companions[name]
            part = replace(part, companion=locate(_named(file, other), other))
        yield locate(part, name)
        done += sizes[name]


def _named(file: InputFile, name: str) -> InputFile:
    return replace(file.unwatched(), shown_as=f"{file.name.rstrip('/')}/{name}")


def _companion(name: str) -> str:
    """academictwitteR saves a page's posts in `data_N.json`, and the rest in `users_N.json`."""
    other, found = re.subn(r"(?<![^/])data_(?=[0-9]*\.json(?:\.gz)?$)", "users_", name)
    return other if found else ""


def _with_companion_beside(file: InputFile) -> InputFile:
    path = file.path.parent / _companion(file.path.name)
    if not path.is_file():
        return file
    return replace(file, companion=replace(file.unwatched(), path=path, shown_as=""))


def _is_data(name: str) -> bool:
    path = PurePath(name)
    return bool(_DATA.search(path.name)) and not any(p.startswith(_HIDDEN) for p in path.parts)
