"""The installer's step that needs the settings: makes and checks the files that depend on them.

It writes only under a staging folder, laid out as the host is. The installer copies from there.
"""

import argparse
import asyncio
import getpass
import re
import shutil
import sys
from pathlib import Path

from edge.appliance import answers, sandbox
from edge.config import Settings, load_settings
from edge.errors import UserError, explain
from edge.host.places import INSTALLED_SETTINGS, write_private
from edge.web.access.certificate import CERTIFICATE_FILE, make_certificate, server_context
from edge.web.access.pairing import KEY_FILE, new_key
from edge.web.access.pin import PIN_FILE, PinLock, hash_pin

BUTTON_RULE = Path("/etc/udev/rules.d/71-salon-mirror-button.rules")


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("install", allow_abbrev=False)
    for name in ("stage", "grants", "--settings", "--certificate", "--pin-file"):
        parser.add_argument(name, type=Path)
    answers.add_options(parser)
    options = parser.parse_args(arguments)
    try:
        _prepare(options)
    except (UserError, OSError) as error:
        print(f"install: {explain(error).replace(str(options.stage), '')}", file=sys.stderr)
        return 1
    except (EOFError, KeyboardInterrupt):
        print("\ninstall: Interrupted.", file=sys.stderr)
        return 1
    return 0


def _prepare(options: argparse.Namespace) -> None:
    def staged(path: Path) -> Path:
        place: Path = options.stage / path.relative_to("/")
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    settings_file = staged(INSTALLED_SETTINGS)
    settings = _settings(settings_file, options)
    _take_secrets(settings_file.parent, options)
    _make_missing_secrets(settings_file.parent, settings)
    _try_secrets(settings_file, settings)
    for name in sandbox.grants(settings):
        shutil.copyfile(options.grants / name, staged(sandbox.DROP_INS / name))
    if settings.button.kind == "usb":
        staged(BUTTON_RULE).write_text(_button_rule(settings))


def _settings(file: Path, options: argparse.Namespace) -> Settings:
    if options.settings:
        shutil.copyfile(options.settings, file)
    elif not file.exists():
        if sys.stdin.isatty():
            answers.ask(options)
        tables = answers.tables_from(options)
        if options.vertex_key:
            tables["vertex"] = answers.vertex_table(Path(options.vertex_key).expanduser())
        file.write_text(answers.as_toml(tables), encoding="utf-8")
    file.chmod(0o644)  # The service reads it, and it holds no secret.
    settings = load_settings(file)
    for name, table in answers.tables_from(options).items():
        for key, value in table.items():
            if load_settings(file, {f"{name}.{key}": value}) != settings:
                raise UserError(
                    f"{name}.{key} differs from {INSTALLED_SETTINGS}, which the installer never "
                    "edits. Change it there, or leave the option out."
                )
    if options.vertex_key and settings.vertex is None:
        raise UserError(f"--vertex-key needs a [vertex] table in {INSTALLED_SETTINGS}.")
    if options.certificate and not settings.stylist.listen:
        raise UserError("--certificate needs the remote: --remote, or stylist.listen.")
    return settings


def _take_secrets(folder: Path, options: argparse.Namespace) -> None:
    supplied = {sandbox.VERTEX_KEY_FILE: options.vertex_key, CERTIFICATE_FILE: options.certificate}
    for name, source in supplied.items():
        if source:
            write_private(folder / name, _text_of(Path(source).expanduser()))
    if options.pin_file:
        _set_pin(folder / PIN_FILE, _text_of(options.pin_file).strip())
    for name in (*supplied, PIN_FILE, KEY_FILE):
        if (folder / name).exists():
            (folder / name).chmod(0o600)  # One may have been copied in by hand.


def _set_pin(file: Path, pin: str) -> None:
    """The same PIN keeps its salt, so that a second run changes nothing."""
    try:
        asyncio.run(PinLock(file.read_text().strip()).check(pin))
    except (FileNotFoundError, UserError):
        write_private(file, hash_pin(pin))


def _make_missing_secrets(folder: Path, settings: Settings) -> None:
    if settings.needs_pin and not (folder / PIN_FILE).exists():
        if not sys.stdin.isatty():
            raise UserError("Previews and the remote need a staff PIN. Give --pin-file FILE.")
        write_private(folder / PIN_FILE, ask_for_pin())
    if address := settings.stylist.address:
        if not (folder / KEY_FILE).exists():
            new_key(folder)
        if not (folder / CERTIFICATE_FILE).exists():
            make_certificate(folder / CERTIFICATE_FILE, address[0])


def ask_for_pin() -> str:
    """Its hash."""
    while True:
        pin = getpass.getpass("New staff PIN, 4 to 12 digits: ").strip()
        try:
            hashed = hash_pin(pin)
        except UserError as error:
            print(error, file=sys.stderr)
            continue
        if getpass.getpass("The same again: ").strip() == pin:
            return hashed
        print("The two differ.", file=sys.stderr)


def _try_secrets(settings_file: Path, settings: Settings) -> None:
    """As the service will, but while the installed version is still untouched."""
    folder = settings_file.parent
    settings = sandbox.with_secrets_from(folder, settings, settings_file)
    if settings.needs_pin:
        PinLock((folder / PIN_FILE).read_text().strip())
    if settings.stylist.listen:
        server_context(folder / CERTIFICATE_FILE)
    if settings.vertex is not None and settings.preview_mode == "vertex":
        from edge.vertex.client import Vertex

        Vertex(settings.vertex)


def _button_rule(settings: Settings) -> str:
    link = re.fullmatch(r"/dev/(input/by-(id|path)/[\w#+.:=@-]+)", str(settings.button.device))
    if link is None:
        raise UserError("button.device must be a path under /dev/input/by-id or by-path.")
    return (
        "# The service may open this input device and no other. The kiosk ignores it.\n"
        f'SUBSYSTEM=="input", SYMLINK=="{link[1]}", OWNER="salon-mirror", '
        'ENV{LIBINPUT_IGNORE_DEVICE}="1"\n'
    )


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not a text file.") from None


if __name__ == "__main__":
    sys.exit(main())
