import argparse
import sys

from edge.config import load_settings
from edge.consent.receipts import export
from edge.errors import UserError


def run(options: argparse.Namespace) -> None:
    folder = load_settings(options.config).receipts.folder
    if folder is None:
        raise UserError("Receipts are off: the settings have no receipts.folder.")
    export(folder, sys.stdout)
