"""The camera, the light and the button, seen through a short chair session of doctor's own."""

import asyncio
import time
from contextlib import suppress

import aiohttp
import simplejpeg
from yarl import URL

from edge.appliance.sandbox import INSTALL_AGAIN
from edge.button.device import ButtonError
from edge.button.gpio import GpioButton
from edge.button.settings import ButtonSettings
from edge.commands.doctor.findings import Finding
from edge.config import Settings
from edge.imaging.camera.protocol import SETTLING_SECONDS
from edge.imaging.frame import Image
from edge.worker.supervisor import SECONDS_TO_OPEN

MEASURING_SECONDS = 3
DARK, BRIGHT, BURNT_OUT = 60, 200, 0.25
GOOD_SHARE_OF_FPS, LEAST_FPS = 0.8, 10

_BUTTON_CURES = {
    "button_missing": "Plug it in, and check button.device or button.chip.",
    "button_unplugged": "Plug it in again.",
    "button_forbidden": f"Run '{INSTALL_AGAIN}', which grants the device, and reboot.",
    "button_busy": "Stop the program or overlay that holds it: 'gpioinfo' names a pin's holder.",
    "button_no_such_pin": "Check button.pin, button.led_pin and button.chip.",
    "button_no_such_key": "Remove button.key, or set it to the name that 'evtest' shows.",
    "button_needs_evdev": "Install python3-evdev.",
}


async def examine(url: str, settings: Settings) -> list[Finding]:
    jar = aiohttp.CookieJar(unsafe=True)  # "Unsafe" allows cookies from an IP address.
    async with aiohttp.ClientSession(
        URL(url).origin(), cookie_jar=jar, raise_for_status=True, timeout=aiohttp.ClientTimeout(20)
    ) as http:
        await http.get(URL(url).relative())
        state = await (await http.get("/api/state")).json()
        findings = [button(settings.button, ready=state["button"]["ready"])]
        if state["session"]:
            busy = "A client is in the chair. Try again when their session has ended."
            return [Finding("camera", "skipped", busy), *findings]
        await http.post("/api/session")
        try:
            await http.put("/api/look", json={"shade": "#8a4b2a"})  # Painting is part of the load.
            return await _watch(http, settings) + findings
        finally:
            await http.delete("/api/session")


async def _watch(http: aiohttp.ClientSession, settings: Settings) -> list[Finding]:
    times: list[float] = []
    async with http.ws_connect("/ws/frames") as socket:
        with suppress(TimeoutError):
            while not times or times[-1] - times[0] < SETTLING_SECONDS + MEASURING_SECONDS:
                await socket.send_str("ready")
                async with asyncio.timeout(SECONDS_TO_OPEN):
                    jpeg = await socket.receive_bytes()
                times.append(time.monotonic())
            grey = simplejpeg.decode_jpeg(jpeg, colorspace="GRAY")
            settled = [moment for moment in times if moment >= times[0] + SETTLING_SECONDS]
            fps = len(settled) / (times[-1] - times[0] - SETTLING_SECONDS)
            size = "{1}×{0}".format(*grey.shape)
            return [_source(settings, size), light(grey), frame_rate(fps, settings.camera.fps)]
    cure = (
        "With the power off, reseat the cable; then check camera.source. "
        "'journalctl -u salon-mirror' gives the reason after camera_down."
    )
    return [Finding("camera", "failed", "It stopped." if times else "It gives no picture.", cure)]


def _source(settings: Settings, size: str) -> Finding:
    if settings.camera.is_file or settings.camera.source == "demo":
        cure = 'Set camera.source to "auto".'
        return Finding("camera", "warning", f"A recording stands in for it, at {size}.", cure)
    return Finding("camera", "ok", size)


def light(grey: Image) -> Finding:
    height, width = grey.shape[:2]
    middle = float(grey[height // 6 : height * 2 // 3, width // 3 : width * 2 // 3].mean())
    detail = f"Brightness {middle:.0f} of 255 where the head is."
    if (grey >= 250).mean() > BURNT_OUT or middle > BRIGHT:
        cure = "Dim or diffuse the lamps, and keep windows and lamps out of the camera's view."
        return Finding("light", "warning", f"{detail} Much of the picture is burnt out.", cure)
    if middle < DARK:
        cure = "Light the chair from the front, and check that the lens is uncovered."
        return Finding("light", "warning", f"{detail} That is too dark.", cure)
    return Finding("light", "ok", detail)


def frame_rate(fps: float, wanted: int) -> Finding:
    detail = f"{fps:.0f} frames a second, of {wanted}."
    if fps >= GOOD_SHARE_OF_FPS * wanted:
        return Finding("frame rate", "ok", detail)
    cure = "Add light, as cameras slow down in the dark; check cooling; or lower camera.height."
    return Finding("frame rate", "failed" if fps < LEAST_FPS else "warning", detail, cure)


def button(settings: ButtonSettings, *, ready: bool) -> Finding:
    if settings.kind == "none":
        return Finding("button, LED", "skipped", "None is set up.")
    if ready:
        return Finding("button, LED", "ok", "The service holds them. Only a press tests the wires.")
    reason = _why_unusable(settings)
    cure = _BUTTON_CURES.get(reason, "Check the cable, and reboot.")
    return Finding("button, LED", "failed", f"Out of use: {reason}.", cure)


def _why_unusable(settings: ButtonSettings) -> str:
    try:
        if settings.kind == "usb" and settings.device:
            from edge.button.usb import UsbButton

            UsbButton(settings.device, settings.key).close()
        else:
            GpioButton(settings).close()
    except ImportError:
        return "button_needs_evdev"
    except ButtonError as error:
        return str(error)
    return "button_forbidden"  # It opens for us, and not for the service.
