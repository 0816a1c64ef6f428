"""A boundary file: GeoJSON, TopoJSON, KML, a GeoPackage or a shapefile, packed or not.

GDAL can be made to follow links to other files and hosts. So it only ever gets a copy, in memory
or in a scratch file, of a format that has been told by its first bytes.
"""

import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pyogrio
import shapely
from numpy.typing import NDArray
from pyogrio.errors import DataLayerError, DataSourceError

from detection.core.errors import UserError, printable
from detection.sources.files import kml, scratch
from detection.sources.files.input_file import InputFile, refuse_bomb

MAX_FEATURES = 50_000
MAX_BYTES = 500_000_000
_SIDECARS = (".shx", ".dbf", ".prj", ".cpg")
_SUFFIXES = (".shp", ".gpkg", ".geojson", ".topojson", ".kml", ".json")
_DBF_CODE_PAGE = 29  # The byte of the header that names one.


@dataclass(frozen=True)
class Layer:
    shapes: NDArray[np.object_]  # None for a feature that has no geometry.
    fields: dict[str, list[str | None]]
    crs: str | None


def read_layer(file: InputFile, layer: str | None = None) -> Layer:
    """Return the file's one layer of polygons, or the named one."""
    with scratch.empty() as copy, warnings.catch_warnings(), _failures(file):
        # GDAL warns of the unclosed rings and repeated ids that real files have.
        warnings.simplefilter("ignore")
        if file.path.is_dir() or file.head().startswith(b"PK"):
            with _entries(file) as entries:
                return _read_entry(file, entries, layer, copy)
        beside = {
            path.name: replace(file, path=path, shown_as="", watcher=None)
            for suffix in (_SIDECARS if file.suffix == ".shp" else ())
            for path in (file.path.with_suffix(suffix), file.path.with_suffix(suffix.upper()))
            if path.is_file()
        }
        return _read(file, beside, layer, copy)


@contextmanager
def _failures(file: InputFile) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        cause = (
            f"its names are not {file.encoding} text; name their encoding with --encoding cp1252"
        )
        raise file.error(cause) from error
    except (DataSourceError, DataLayerError, shapely.errors.GEOSException) as error:
        cause = re.sub(r"\S*/(?:vsimem|dev/fd)/\S*", "the file", str(error).split(";")[0])
        raise file.error(printable(f"cannot be read as boundaries: {cause[:200]}")) from error


@contextmanager
def _entries(file: InputFile) -> Iterator[dict[str, InputFile]]:
    """Yield the files in a folder or a zip, by name."""
    if file.path.is_dir():
        paths = (path for path in file.path.iterdir() if path.is_file())
        yield {path.name: replace(file, path=path, shown_as="") for path in paths}
        return
    with file.open_zip() as archive:
        refuse_bomb(file, file.path.stat().st_size, sum(e.file_size for e in archive.infolist()))
        yield {
            entry.filename: replace(
                file, member=(archive, entry), shown_as=printable(f"{file.name}/{entry.filename}")
            )
            for entry in archive.infolist()
        }


def _read_entry(
    file: InputFile, entries: dict[str, InputFile], layer: str | None, copy: Path
) -> Layer:
    paths = [PurePath(name) for name in entries if not PurePath(name).name.startswith(".")]
    for suffix in _SUFFIXES:
        if found := {path.stem: path for path in paths if path.suffix.lower() == suffix}:
            break
    else:
        raise file.error("no shapefile, GeoPackage, GeoJSON, TopoJSON or KML file in it")
    has_layers = len(found) == 1 and layer not in found
    main = found[_choose(file, list(found), None if has_layers else layer)]
    stem = str(main.with_suffix("")).lower()
    beside = {str(p): entries[str(p)] for p in paths if str(p.with_suffix("")).lower() == stem}
    return _read(entries[str(main)], beside, layer if has_layers else None, copy)


def _read(file: InputFile, beside: dict[str, InputFile], layer: str | None, copy: Path) -> Layer:
    head, encoding, stated_crs = file.head(), None, None
    source: str | bytes
    if head.startswith(b"\x00\x00\x27\x0a"):
        source, encoding = _zipped_shapefile(file, beside)
    elif head.startswith(b"SQLite format 3\x00") and head[68:70] == b"GP":
        source = _whole(file)
    elif kml.is_kml(head):
        copy.write_text(json.dumps(kml.as_geojson(file, _whole(file))))
        source = f"GeoJSON:{copy}"
    else:
        source, stated_crs = _copy_json(file, copy)
    kinds = dict(pyogrio.list_layers(source).tolist())
    areal = [
        name
        for name, kind in kinds.items()
        if re.search("Polygon|Surface|Unknown|Collection", kind or "")
    ]
    if not areal:
        raise file.error("no polygons in it; areas cannot be made of points or lines")
    meta, _, geometries, columns = pyogrio.raw.read(
        source,
        layer=_choose(file, areal, layer),
        encoding=encoding,
        force_2d=True,
        max_features=MAX_FEATURES + 1,
        datetime_as_string=True,
    )
    if len(geometries) > MAX_FEATURES:
        raise file.error(f"over {MAX_FEATURES:,} features; use larger districts")
    fields = {
        name: list(map(_text, values)) for name, values in zip(meta["fields"], columns, strict=True)
    }
    crs = stated_crs if isinstance(source, str) else meta["crs"]
    return Layer(shapely.from_wkb(geometries, on_invalid="fix"), fields, crs)


def _choose(file: InputFile, names: list[str], wanted: str | None) -> str:
    if wanted in names or (wanted is None and len(names) == 1):
        return wanted or names[0]
    cause = f'no layer "{wanted}"' if wanted else "several layers"
    raise file.error(printable(f"{cause}; choose with --layer from {', '.join(names)[:300]}"))


def _whole(file: InputFile) -> bytes:
    with file.open_bytes() as data:
        if len(content := data.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise _too_large(file)
    return content


def _too_large(file: InputFile) -> UserError:
    return file.error(f"over {MAX_BYTES // 10**6} MB; use generalised boundaries")


def _zipped_shapefile(file: InputFile, beside: dict[str, InputFile]) -> tuple[bytes, str | None]:
    """Return the copy, and the user's encoding unless the shapefile states its own."""
    parts = {PurePath(name).suffix.lower(): part for name, part in beside.items()}
    if missing := [suffix for suffix in (".shx", ".dbf") if suffix not in parts]:
        raise file.error(
            f"a shapefile needs its {' and '.join(missing)}; zip all its files together"
        )
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("areas.shp", _whole(file))
        for suffix in parts.keys() & _SIDECARS:
            archive.writestr(f"areas{suffix}", _whole(parts[suffix]))
    is_stated = ".cpg" in parts or any(parts[".dbf"].head()[_DBF_CODE_PAGE : _DBF_CODE_PAGE + 1])
    encoding = None if is_stated and file.encoding == "utf-8" else file.encoding
    return zipped.getvalue(), encoding


def _copy_json(file: InputFile, path: Path) -> tuple[str, str | None]:
    """Return the copy, which has no `crs` members as those may be links, and the CRS named."""
    named: list[str] = []

    def without_crs(members: dict[str, Any]) -> dict[str, Any]:
        for key in [key for key in members if key.lower() == "crs"]:
            if isinstance(members[key], dict):
                named.append(json.dumps(members.pop(key)))
        return members

    if b"{" not in file.head()[:1000]:
        raise _unknown_format(file)
    with file.open_text() as text:
        if len(content := text.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise _too_large(file)
        if file.findings.has_stray_bytes:
            raise UnicodeError
    try:
        document = json.loads(content, object_hook=without_crs)
    except (ValueError, RecursionError) as error:
        raise file.error(f"not valid JSON: {error}") from error
    if not isinstance(document, dict) or not isinstance(document.get("type"), str):
        raise _unknown_format(file)
    features = document.get("features")
    for number, feature in enumerate(features if isinstance(features, list) else [], 1):
        if not isinstance(feature, dict) or feature.get("type") != "Feature":
            raise file.error(f'the type of feature {number} is not "Feature"')
    path.write_text(json.dumps(document))
    driver = "TopoJSON" if document["type"] == "Topology" else "GeoJSON"
    code = re.search(r"(?i)EPSG\b.*?([0-9]{4,6})\b", named[0]) if named else None
    return f"{driver}:{path}", f"EPSG:{code[1]}" if code else None


def _unknown_format(file: InputFile) -> UserError:
    return file.error("not GeoJSON, TopoJSON, KML, a GeoPackage or a shapefile")


def _text(value: object) -> str | None:
    if isinstance(value, float | np.floating):
        value = None if np.isnan(value) else f"{value:.15g}"
    return None if value is None else " ".join(printable(str(value)).split()) or None
