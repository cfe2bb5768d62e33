"""The files through which the service tells the kiosk what to show (see systemd/kiosk-browser).

The kiosk opens start.html, which either leads on to the mirror's page or names a fault. So the
page's key is on no command line, and a fault needs neither the settings nor a port.
"""

import html
import re
from pathlib import Path
from string import Template

from edge.host.places import write_private

INSTALLED_FOLDER = Path("/run/salon-mirror")
_FOR_THE_KIOSK = 0o640


class KioskScreen:
    def __init__(self, folder: Path = INSTALLED_FOLDER) -> None:
        self._start, self._rotation = folder / "start.html", folder / "rotation"
        self._no_page = folder / "no-page"

    def turn(self, degrees: int) -> None:
        _write(self._rotation, f"{degrees}\n")

    def show_mirror(self, url: str) -> None:
        _write(
            self._start,
            f'<!doctype html><meta http-equiv="refresh" content="0; url={url}">'
            '<body style="background: #14110f">',
        )

    def show_fault(self, message: str) -> None:
        page = Template(Path(__file__).with_name("fault.html").read_text(encoding="utf-8"))
        _write(self._start, page.substitute(message=html.escape(message)))
        self.miss_page(False)

    def miss_page(self, missing: bool) -> None:
        """A browser outlives a crashed page. This is how it learns to start again."""
        if missing:
            self._no_page.touch()
        else:
            self._no_page.unlink(missing_ok=True)

    def mirror_url(self) -> str | None:
        found = re.search(r'content="0; url=([^"]+)"', self._start.read_text(encoding="utf-8"))
        return found[1] if found else None


def _write(path: Path, content: str) -> None:
    """Only a change is written, since the kiosk starts afresh at each new file."""
    if not path.exists() or path.read_text(encoding="utf-8") != content:
        write_private(path, content, _FOR_THE_KIOSK)
