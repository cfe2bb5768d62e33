"""From a camera's frame to the frame that the client sees."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace

from edge.errors import RefusalError
from edge.imaging.area import WHOLE_FRAME, Area, Areas
from edge.imaging.camera.settings import CameraSettings
from edge.imaging.frame import Box, Frame
from edge.imaging.framing import Framing
from edge.imaging.governor import QUALITIES, Quality
from edge.imaging.hair_watch import HairWatch
from edge.imaging.portrait.take import no_face, take_portrait
from edge.imaging.presence.follower import ClientFollower, Seated
from edge.imaging.recolourer import Recolourer
from edge.imaging.sitter import Sitter
from edge.imaging.view import View
from edge.imaging.vision.inference import Networks
from edge.imaging.vision.matte import Matte
from edge.shades.dye import Dye


class Pipeline:
    """One for each chair session."""

    def __init__(
        self,
        networks: Networks,
        passes: Executor,
        settings: CameraSettings | None = None,
        lap: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`lap` is told as each stage ends."""
        self._networks, self._lap = networks, lap
        settings = CameraSettings() if settings is None else settings
        self._follower = ClientFollower(networks, passes, settings)
        self._recolourer = Recolourer(lap)
        self._watch = HairWatch()
        self._framing, self._areas = Framing(settings), WHOLE_FRAME
        self.windows: dict[Area, Box] = {}
        """Each area's part of the picture that was last shown, in its full-size pixels."""
        self._client_id: str | None = None
        # One value, so that another thread never pairs a frame with the client of another.
        self._latest: tuple[Frame, Seated | None] | None = None

    @property
    def sitter(self) -> Sitter | None:
        """In the frame that was last shown."""
        if self._latest is None:
            return None
        frame, seated = self._latest
        if seated is None:
            return None
        own, no_hair = self._recolourer.reader.own_colour, self._watch.no_hair
        picture = self._framing.cut_at_rest(frame.box, self._areas).picture
        return Sitter(
            seated.client.id,
            seated.client.clearest.as_floats(),
            across=min(max((float(seated.head.centre[0]) - picture.x) / picture.width, 0), 1),
            hair_lightness=None if own is None or no_hair else own[0],
            no_hair=no_hair,
        )

    @property
    def matte(self) -> Matte | None:
        return self._recolourer.matte

    def resume(self, sitter: Sitter) -> None:
        """Before the first frame."""
        self._follower.resume(sitter)
        self._client_id, self._watch = sitter.id, HairWatch(no_hair=sitter.no_hair)

    def interrupt(self) -> None:
        """The camera has stopped, so anybody may be in the chair when it starts again."""
        self._latest = None
        self._follower.interrupt()

    def show(
        self,
        frame: Frame,
        now: float,
        view: View,
        quality: Quality = QUALITIES[0],
        areas: Areas = WHOLE_FRAME,
    ) -> Frame:
        """The client is looked for in the whole frame. Only what `areas` show is painted."""
        seated = self._follower.follow(frame, now, quality.pass_spacing)
        self._framing.follow(frame.box, seated, areas, now)
        self._lap("track")
        if seated is not None and seated.client.id != self._client_id:
            self._client_id, self._recolourer = seated.client.id, Recolourer(self._lap)
            self._watch = HairWatch()
        self._latest, self._areas = (frame, seated), areas
        # A stray pass must not dye a scarf while the screen says that there is no hair.
        if seated is None or view.client not in (None, seated.client.id) or self._watch.no_hair:
            view = replace(view, dyes=(Dye(),) * len(view.dyes))
        hair = None if seated is None else seated.hair
        part, windows = (
            self._framing.next_panel(frame.box, seated)
            if len(view.dyes) > 1
            else self._framing.cut(frame.box, areas)
        )
        shown = self._recolourer.show(frame, hair, view, quality.scale, part)
        self.windows = {
            area: box.relative_to(part).scaled(quality.scale).pushed_inside(shown.box).scaled(2)
            for area, box in windows.items()
        }
        if seated is not None:
            self._watch.note(now, quality.pass_spacing, found=self._recolourer.sees_hair)
        return shown

    def take_portrait(self, client_id: str) -> Frame:
        """From the frame that was last shown. Call it on the thread that runs the passes."""
        if (latest := self._latest) is None:
            raise RefusalError("no_camera", "The camera gives no picture.")
        frame, seated = latest
        if seated is None or seated.client.id != client_id:
            raise no_face()
        return take_portrait(self._networks, frame, seated.head, seated.client)
