"""Whether memory, and so a client's picture, could be swapped to a disk."""

from pathlib import Path

from edge.errors import RefusalError

ROOT = Path("/")
CURE = (
    "Reboot if the mirror has just been installed. Otherwise run 'sudo swapoff --all' and take "
    "swap out of /etc/fstab, or put cgroup_enable=memory on the kernel's command line."
)


def require_no_swap(root: Path = ROOT) -> None:
    if areas := swap_open_to(cgroup_of("self", root), root):
        raise RefusalError(
            "swap_unsafe",
            f"The camera stays closed, since pictures could be swapped to {', '.join(areas)}.\n"
            f"{CURE}",
        )


def swap_open_to(cgroup: str, root: Path = ROOT) -> list[str]:
    """The swap areas on a disk that the processes of a control group can reach."""
    swaps = root / "proc/swaps"  # A kernel built without swap has none.
    rows = swaps.read_text().splitlines()[1:] if swaps.exists() else []
    areas = [area for row in rows if not _stays_in_memory(area := row.split()[0], root)]
    return areas if areas and not _forbids_swap(cgroup, root) else []


def cgroup_of(process: int | str, root: Path = ROOT) -> str:
    lines = (root / f"proc/{process}/cgroup").read_text().splitlines()
    return next((line.removeprefix("0::") for line in lines if line.startswith("0::")), "/")


def _stays_in_memory(area: str, root: Path) -> bool:
    """Raspberry Pi OS gives zram a backing file, to which it writes idle pages."""
    if not area.startswith("/dev/zram"):
        return False
    device = root / "sys/block" / Path(area).name
    backing = device / "backing_dev"
    return device.is_dir() and (not backing.exists() or backing.read_text().strip() == "none")


def _forbids_swap(cgroup: str, root: Path) -> bool:
    """Without the memory controller there is no such file, and MemorySwapMax=0 does nothing."""
    group = Path(cgroup.lstrip("/"))
    limits = [root / "sys/fs/cgroup" / g / "memory.swap.max" for g in (group, *group.parents)]
    return any(limit.exists() and limit.read_text().strip() == "0" for limit in limits)
