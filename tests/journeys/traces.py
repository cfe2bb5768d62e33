"""Looks for pictures where none may be: left in a page, or sent to the remote."""

import base64
import re

_PICTURE_MARKS = b"\xff\xd8\xff", b"\x89PNG\r\n", b"WEBPVP8"
_ENCODED_RUN = re.compile(rb"[\w+/-]{200,}")
_LONGEST_STATE = 20_000

_LEFT_IN_THE_PAGE = """async () => {
    const { app } = await import("/static/shared/app.js");
    const pictures = [...document.querySelectorAll("img, video, canvas:not(.lock, .reflection)")];
    return [
        ...pictures.map((picture) => picture.outerHTML),
        ...Object.keys({ ...localStorage, ...sessionStorage }),
        ...(await caches.keys()),
        ...(await indexedDB.databases()).map(({ name }) => name),
        ...Object.keys(app.local),
    ];
}"""
_STILL_LOADS = (
    """(src) => Object.assign(new Image(), { src }).decode().then(() => true, () => false)"""
)


def left_in(device):
    """Stills, stored things, and what the page has noted of a client."""
    return device.page.evaluate(_LEFT_IN_THE_PAGE)


def still_loads(device, url):
    """Whether the service or any of the browser's caches still gives this picture."""
    device.excuse("404")
    return device.page.evaluate(_STILL_LOADS, url)


class Wiretap:
    """Records every byte that a page receives, from before it opens."""

    def __init__(self, device):
        self.received = []
        self._device, self._under_way = device, set()
        device.page.on("request", lambda request: self._under_way.add(request))
        device.page.on("requestfailed", lambda request: self._under_way.discard(request))
        device.page.on("requestfinished", self._record_reply)
        device.page.on("websocket", self._listen)

    def pictures(self):
        """The address that gave each picture or link. Ask before a reload, which loses bodies."""
        self._device.until(lambda: not self._under_way)
        return [url for url, content in self.received if _holds_a_picture(url, content)]

    def _record_reply(self, request):
        reply = request.response()
        self.received.append((reply.url, str(reply.headers).encode() + reply.body()))
        self._under_way.discard(request)

    def _listen(self, socket):
        def record(message):
            content = message.encode() if isinstance(message, str) else message
            self.received.append((socket.url, content))

        socket.on("framereceived", record)


def _holds_a_picture(url, content):
    forms = [content]
    for run in _ENCODED_RUN.findall(content):
        forms += [base64.urlsafe_b64decode(run[skip : skip + 196]) for skip in range(4)]
    marks = [*_PICTURE_MARKS, *(mark.hex().encode() for mark in _PICTURE_MARKS)]
    if any(mark in form for mark in marks for form in forms):
        return True
    # Whatever its encoding, a picture would make the state far longer than it is.
    is_state = "/static/" not in url and not url.endswith("/api/salon")
    return is_state and (len(content) > _LONGEST_STATE or b"/api/portrait/" in content)
