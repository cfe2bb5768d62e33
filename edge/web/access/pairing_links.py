"""The link that pairs a remote: printed, or on the mirror as a QR code."""

from yarl import URL

from edge.notifier import Notifier
from edge.web.access.certificate import reachable_as
from edge.web.access.pairing import Pairing
from edge.web.qr_code import QrCode, qr_code


class PairingLinks:
    def __init__(self, pairing: Pairing, host: str, port: int, changes: Notifier) -> None:
        self._pairing, self._host, self._port, self._changes = pairing, host, port, changes
        self._drawn: QrCode | None = None

    @property
    def on_screen(self) -> QrCode | None:
        return self._drawn if self._pairing.code_on_screen else None

    def new(self, *, on_screen: bool = False) -> str:
        host, query = reachable_as(self._host), {"pair": self._pairing.open(on_screen=on_screen)}
        return str(URL.build(scheme="https", host=host, port=self._port, path="/", query=query))

    def show(self) -> None:
        self._drawn = qr_code(self.new(on_screen=True))
        self._changes.notify()

    def hide(self) -> None:
        self._pairing.hide()
        self._changes.notify()

    def cancel(self) -> None:
        self._pairing.cancel()
        self._changes.notify()
