"""Logs as JSON Lines."""

import json
import logging
from datetime import UTC, datetime


class JsonFormatter(logging.Formatter):
    """Adds whatever a call passes as `extra={"fields": {...}}`, and the id of a Celery task."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.name.startswith("celery.") and (task := getattr(record, "data", None)):
            line |= {"task": task.get("name"), "task_id": task.get("id")}
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)
