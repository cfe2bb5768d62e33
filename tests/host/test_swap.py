import pytest

from edge.config import Settings
from edge.errors import RefusalError
from edge.host.swap import require_no_swap
from edge.service import running

HEADING = "Filename\t\t\t\tType\t\tSize\t\tUsed\t\tPriority\n"
FILE = {"proc/swaps": f"{HEADING}/var/swap  file\t\t204796\t\t0\t\t-2\n"}
ZRAM = {"proc/swaps": f"{HEADING}/dev/zram0  partition\t2097148\t\t0\t\t100\n"}
IN_THE_UNIT = {"proc/self/cgroup": "1:cpu:/\n0::/system.slice/salon-mirror.service\n"}
LIMIT = "sys/fs/cgroup/system.slice/salon-mirror.service/memory.swap.max"


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"proc/swaps": HEADING},
        FILE | {LIMIT: "0\n"},
        FILE | {LIMIT: "max\n", "sys/fs/cgroup/system.slice/memory.swap.max": "0\n"},
        ZRAM | {"sys/block/zram0/backing_dev": "none\n"},
        ZRAM | {"sys/block/zram0/disksize": "1\n"},
    ],
)
def test_memory_that_cannot_reach_a_disk_is_safe(tree, files):
    require_no_swap(tree(IN_THE_UNIT | files))


@pytest.mark.parametrize(
    "files",
    [
        FILE,
        FILE | {LIMIT: "max\n"},
        FILE | {LIMIT: "4096\n"},
        ZRAM,
        ZRAM | {"sys/block/zram0/backing_dev": "/dev/loop0\n"},
    ],
)
def test_other_swap_is_refused_with_the_cure(tree, files):
    with pytest.raises(RefusalError, match=r"(?s)swapped to /(var/swap|dev/zram0).*swapoff"):
        require_no_swap(tree(IN_THE_UNIT | files))


async def test_swap_switched_on_later_keeps_the_camera_closed(tree):
    root = tree(IN_THE_UNIT)
    settings = Settings(mirror={"port": 0}, camera={"source": "demo"})
    async with running(settings, root, guard=lambda: require_no_swap(root)) as service:
        tree(FILE)
        with pytest.raises(RefusalError) as refusal:
            service.commands.start_session()
        assert refusal.value.code == "swap_unsafe"
        assert (service.commands.state().session, service.worker.camera) == (False, "closed")
