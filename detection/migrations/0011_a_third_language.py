"""A filter gains a model, at first empty, for languages other than English and Arabic."""

import io
from typing import Any

import numpy as np
from django.db import migrations


def add_language(apps: Any, schema_editor: Any) -> None:
    for version in apps.get_model("detection", "Classifier").objects.all():
        arrays, file = dict(np.load(io.BytesIO(version.weights))), io.BytesIO()
        old = arrays["steps"].cumsum()
        columns = (old & 1) << 22 | old >> 1
        arrays["steps"] = np.diff(np.sort(columns), prepend=0).astype(np.int32)
        arrays["weights"] = arrays["weights"][columns.argsort()]
        arrays["intercepts"] = np.append(arrays["intercepts"], 1)
        np.savez_compressed(file, **arrays)
        version.weights = file.getvalue()
        version.save()


class Migration(migrations.Migration):
    dependencies = [
        ("detection", "0010_places"),
    ]

    operations = [migrations.RunPython(add_language)]
