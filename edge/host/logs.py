"""Logs hold our own reason codes and nothing else."""

import logging

from edge.errors import crash_code


class _ReasonCodes(logging.Formatter):
    """A library's message may quote a URL, a header or a body, so only its origin is kept."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] == "edge"
        text = (
            record.getMessage() if ours else f"library_message from={record.name}:{record.lineno}"
        )
        error = record.exc_info[1] if record.exc_info else None
        reason = "" if error is None else f" reason={crash_code(error)}"
        return f"{record.levelname.lower()}: {text}{reason}"


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_ReasonCodes())
    libraries = logging.DEBUG if level == "debug" else logging.WARNING
    logging.basicConfig(level=libraries, handlers=[handler], force=True)
    logging.getLogger("edge").setLevel(level.upper())
    logging.captureWarnings(True)
