"""Where a large upload waits while its request lasts."""

from pathlib import Path
from typing import Any

from django.core.files.uploadhandler import TemporaryFileUploadHandler


class NamelessFileHandler(TemporaryFileUploadHandler):
    """Unlinks the file while it is still empty, so that a killed server leaves nothing."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        Path(self.file.temporary_file_path()).unlink()
