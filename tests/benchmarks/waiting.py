"""Everything that someone waits for, other than the live picture."""

import time

import cv2

from edge.haircuts.cuts import CUTS
from tests.benchmarks.outside import percentiles, timed
from tests.fakes.vertex import FakeVertex, Reply, noise_portrait
from tests.scenes import demo_frame
from tests.served import eventually, run_command

SETTINGS = '[salon]\nname = "Salon"\ncontact = "The desk"\n[previews]\nallowance = 100\n'


def previews(serve, folder, _data):
    cv2.imwrite(str(folder / "sitter.png"), demo_frame())
    times = {}

    def note(name, work, *arguments, **options):
        times.setdefault(name, []).append(timed(work, *arguments, **options))

    def preview(cut):
        path = f"/api/previews/{mirror.request_preview(cut)}/picture"
        while mirror.http.get(path).status_code == 404:
            time.sleep(0.005)
        return path

    with FakeVertex() as vertex:
        mirror = serve("--source", folder / "sitter.png", settings=SETTINGS + vertex.toml())
        mirror.start_session()
        time.sleep(1)
        for cut in list(CUTS)[:10]:
            vertex.upload_bytes_per_second = None
            note("portrait", mirror.take_portrait)
            mirror.agree()
            vertex.replies.append(Reply.picture(noise_portrait(width=900)))
            note("request to result, with Vertex answering at once", preview, cut)
            path = preview("buzz-cut" if cut == "bob" else "bob") + "?look"
            for name, shade in (("first", "9.3"), ("next", "6.46")):
                mirror.http.put("/api/look", json={"shade": shade})
                note(f"the {name} shade on a result", mirror.http.get, path)
            times.setdefault("withdrawal to closed socket", []).append(withdrawal(mirror, vertex))
        mirror.stop()
    for name, values in times.items():
        yield f"{name}, median/worst: {percentiles(values, 50, 100)} ms"


def withdrawal(mirror, vertex):
    vertex.upload_bytes_per_second, before = 50_000, len(vertex.uploads)
    mirror.request_preview(list(CUTS)[-1])
    upload = eventually(lambda: vertex.uploads[before:])[0]
    began = time.monotonic()
    mirror.http.delete("/api/consent")
    return 1000 * (eventually(lambda: upload.closed_at) - began)


def commands(_serve, folder, _data):
    def seconds(*arguments):
        began = time.monotonic()
        run_command(*arguments, cwd=folder).check_returncode()
        return f"{time.monotonic() - began:.2f} s"

    photos = [f"{number}.jpg" for number in range(500)]
    for photo in photos:
        cv2.imwrite(str(folder / photo), demo_frame())
    cv2.imwrite(str(folder / "large.jpg"), cv2.resize(demo_frame(), (9248, 5202)))
    for name, files in {
        "1 photo": photos[:1],
        "500 photos": photos,
        "48 megapixels": ["large.jpg"],
    }.items():
        yield f"render, {name}: {seconds('render', *files, '--shade', '6.34', '--out', 'out')}"
    for count in (50, 5000):
        rows = (f"{number};Shade {number};#{number * 3331:06x}\n" for number in range(count))
        (folder / "shades.csv").write_text("code;name;hex\n" + "".join(rows))
        listing, chart = (
            seconds("shades", "shades.csv"),
            seconds("shades", "shades.csv", "--draw", "a.png"),
        )
        yield f"{count} shades: list {listing}, draw {chart}"
    yield f"doctor, with no camera: {timed(run_command, 'doctor') / 1000:.2f} s"
