"""The few settings that the installer takes as options, or asks for."""

import argparse
import json
from pathlib import Path
from typing import Any

from edge.appliance.sandbox import RECEIPTS_FOLDER, VERTEX_KEY_FILE
from edge.errors import UserError

Tables = dict[str, dict[str, Any]]

_HEADING = "# Every setting is explained in /opt/salon-mirror/current/settings.example.toml.\n"
_QUESTIONS = {
    "salon_name": "The salon's name",
    "language": "Language: en, it, de, fr or es [en]",
    "button": "Button: none, gpio, or a USB button's path under /dev/input/by-id [none]",
    "remote": "Address for the stylist's remote, such as 0.0.0.0:8461 [no remote]",
    "vertex_key": "Vertex AI key file, for haircut previews [no previews]",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    for name in (*_QUESTIONS, "contact", "camera", "previews"):
        parser.add_argument(f"--{name.replace('_', '-')}")
    parser.add_argument("--receipts", action="store_true")


def ask(options: argparse.Namespace) -> None:
    for name, question in _QUESTIONS.items():
        if getattr(options, name) is None:
            setattr(options, name, input(f"{question}: ").strip() or None)
    if options.vertex_key and not options.contact:
        options.contact = input("Where clients can write about their data: ").strip()


def tables_from(options: argparse.Namespace) -> Tables:
    """Only what was given."""
    usb = options.button not in (None, "none", "gpio")
    tables: Tables = {
        "salon": {
            "name": options.salon_name,
            "contact": options.contact,
            "language": options.language,
        },
        "camera": {"source": options.camera},
        "button": {"kind": "usb", "device": options.button} if usb else {"kind": options.button},
        "previews": {"mode": options.previews},
        "stylist": {"listen": options.remote},
        "receipts": {"folder": str(RECEIPTS_FOLDER) if options.receipts else None},
    }
    given = {name: {k: v for k, v in table.items() if v} for name, table in tables.items()}
    return {name: table for name, table in given.items() if table}


def vertex_table(key_file: Path) -> dict[str, str]:
    try:
        return {
            "project": json.loads(key_file.read_bytes())["project_id"],
            "credentials": VERTEX_KEY_FILE,
        }
    except (ValueError, KeyError, TypeError):
        raise UserError(
            f"{key_file} is not a service account's key file: it names no project_id."
        ) from None


def as_toml(tables: Tables) -> str:
    lines = [_HEADING, "format = 1\n"]
    for name, table in tables.items():
        lines.append(f"\n[{name}]\n")
        lines += [f"{key} = {json.dumps(table[key], ensure_ascii=False)}\n" for key in table]
    return "".join(lines)
