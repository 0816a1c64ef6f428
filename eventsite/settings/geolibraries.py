"""GDAL and GEOS for GeoDjango, from inside the pyogrio and Shapely wheels."""

from pathlib import Path
from types import ModuleType

# Importing pyogrio also tells PROJ where its data is.
import pyogrio
import shapely


def _bundled(package: ModuleType, stem: str) -> str | None:
    """Return the library's path in a Linux or macOS wheel; None leaves Django to look."""
    folder = Path(package.__path__[0])
    found = [*folder.parent.glob(f"{folder.name}.libs/{stem}*"), *folder.glob(f".dylibs/{stem}*")]
    return str(found[0]) if found else None


GDAL = _bundled(pyogrio, "libgdal")
GEOS = _bundled(shapely, "libgeos_c")
