"""Whether a picture has a way to a disk: read from the running processes, not from their units."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from edge.appliance.sandbox import INSTALL_AGAIN, RECEIPTS_FOLDER
from edge.commands.doctor.findings import Finding
from edge.host.places import INSTALLED_STATE
from edge.host.swap import CURE, ROOT, cgroup_of, swap_open_to

Processes = Mapping[str, int]
"""The main process of each running unit."""

_KERNEL_PLACES = re.compile(r"/(dev|proc|sys)(/|$)")
_RESTORE = (
    "Remove the drop-ins of your own that 'systemctl cat salon-mirror salon-kiosk' shows, "
    f"then run '{INSTALL_AGAIN}'."
)


def swap(processes: Processes, root: Path = ROOT) -> Finding:
    for unit, pid in processes.items():
        if areas := swap_open_to(cgroup_of(pid, root), root):
            return Finding("swap", "failed", f"{unit} can be swapped to {', '.join(areas)}.", CURE)
    return Finding("swap", "ok", "No picture can be swapped to a disk.")


def core_dumps(processes: Processes, root: Path = ROOT) -> Finding:
    for unit, pid in processes.items():
        # Unlike the size limit, the filter also holds for dumps that are piped to a collector.
        if int((root / f"proc/{pid}/coredump_filter").read_text(), 16):
            return Finding("core dumps", "failed", f"A crash of {unit} dumps memory.", _RESTORE)
    return Finding("core dumps", "ok", "A crash dumps no memory.")


def sandbox(processes: Processes, root: Path = ROOT) -> Finding:
    for unit, pid in processes.items():
        status = (root / f"proc/{pid}/status").read_text()
        if re.search(r"^(Uid:\s+0\s|NoNewPrivs:\s+0)", status, re.MULTILINE):
            return Finding("sandbox", "failed", f"{unit} is root, or can become root.", _RESTORE)
        if places := _writable_disks(root / f"proc/{pid}"):
            detail = f"{unit} can write to a disk at {', '.join(places)}."
            return Finding("sandbox", "failed", detail, _RESTORE)
    detail = "Unprivileged, with no writable disk but for any receipts and count of previews."
    return Finding("sandbox", "ok", detail)


def _writable_disks(process: Path) -> list[str]:
    """The list of mounts includes hidden ones, so each place is judged by what is there now."""
    places, in_memory = set(), set()
    for line in (process / "mountinfo").read_text().splitlines():
        mount, _, source = line.partition(" - ")
        _, _, device, _, place, options, *_ = mount.split()
        if source.startswith(("tmpfs ", "ramfs ")):
            in_memory.add(os.makedev(*map(int, device.split(":"))))
        elif options.startswith("rw") and not _KERNEL_PLACES.match(place):
            places.add(place)

    def is_writable_disk(place: str) -> bool:
        path = Path(f"{process}/root{place}")
        on_disk = path.exists() and path.stat().st_dev not in in_memory
        return on_disk and not os.statvfs(path).f_flag & os.ST_RDONLY

    return sorted(filter(is_writable_disk, places - {str(RECEIPTS_FOLDER), str(INSTALLED_STATE)}))
