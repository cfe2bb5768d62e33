"""One worker process, as the service sees it."""

import asyncio
import os
import socket
import subprocess
import sys
from contextlib import suppress

from edge.worker.messages import LARGEST_MESSAGE, Command, Report, decode_report, encode

_LENGTH_BYTES = 4  # The framing of multiprocessing.connection, which the worker uses.
SECONDS_TO_DIE = 1.0
WORKER_ENVIRONMENT = {
    # Every frame needs the same large buffers. Handing them back to the kernel costs page faults.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}


class WorkerProcess:
    """Starts at once, so that it loads its libraries while the service does the same."""

    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            # What libraries print may describe a picture. The worker reports in codes.
            self._process = subprocess.Popen(
                [sys.executable, "-B", "-P", "-m", "edge.worker.main"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | WORKER_ENVIRONMENT,
            )

    async def connect(self) -> None:
        self._reader, self._writer = await asyncio.open_connection(sock=self._socket, limit=1 << 21)

    def send(self, command: Command) -> None:
        message = encode(command)
        if not self._writer.is_closing():
            self._writer.write(len(message).to_bytes(_LENGTH_BYTES) + message)

    async def receive(self) -> Report:
        """Raises EOFError once the worker is gone, or sends what is no report."""
        try:
            length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
            if length > LARGEST_MESSAGE:
                raise EOFError
            return decode_report(await self._reader.readexactly(length))
        except (OSError, ValueError) as error:
            # The reader keeps this error, whose traceback would keep the last picture alive.
            error.__traceback__ = None
            raise EOFError from None

    def kill(self) -> None:
        """Works on a wedged driver too. The kernel closes the camera."""
        self._process.kill()

    async def close(self) -> None:
        self.kill()
        self._writer.transport.abort()
        # A driver can hold a killed process in the kernel. Popen reaps it later.
        with suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(self._process.wait, SECONDS_TO_DIE)
