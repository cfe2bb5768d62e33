"""The command, for qemu's user mode, which refuses every seccomp filter."""

import platform
import sys
from types import ModuleType

assert (platform.machine(), sys.version_info[:2]) == ("aarch64", (3, 13))

# The service's other native libraries must load too.
import aiohttp, cryptography.x509, google.genai, gpiod, psutil, python_calamine  # noqa: E401, E402, F401, I001
from edge.cli import main  # noqa: E402

isolation = sys.modules["edge.host.isolation"] = ModuleType("isolation")
isolation.give_up_network = isolation.forbid_core_dumps = lambda: None
sys.exit(main())
