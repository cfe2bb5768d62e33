"""Work on a disk that may hang, kept off the event loop."""

import asyncio
import errno
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue

DISK_SECONDS = 2.0


class DiskThread:
    """Runs jobs in order. Unlike an executor's thread, it cannot stop the process from exiting."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], None], Future[None]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[], None]) -> Future[None]:
        done: Future[None] = Future()
        self._jobs.put((job, done))
        return done

    async def run(self, job: Callable[[], None]) -> None:
        """Raises OSError if it fails or is late. A job that has begun may still finish later."""
        async with asyncio.timeout(DISK_SECONDS):
            await asyncio.wrap_future(self.submit(job))

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join(DISK_SECONDS)

    def _work(self) -> None:
        for job, done in iter(self._jobs.get, None):
            if done.set_running_or_notify_cancel():
                try:
                    job()
                except Exception as error:  # noqa: BLE001 - passed on to whoever waits
                    done.set_exception(error)
                else:
                    done.set_result(None)


def disk_code(error: OSError) -> str:
    """Such as ENOSPC."""
    return errno.errorcode.get(error.errno or errno.ETIMEDOUT, "unknown")
