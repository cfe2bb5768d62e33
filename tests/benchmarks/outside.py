"""Measures the served mirror from outside, as its page would see it."""

import asyncio
import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import asynccontextmanager

import aiohttp
import numpy as np


def family(process):
    return [process, *process.children(recursive=True)]


def cpu_seconds(process):
    return sum(sum(member.cpu_times()[:4]) for member in family(process))


def pss_mb(process):
    return sum(member.memory_full_info().pss for member in family(process)) / 1e6


def captured_at(jpeg):
    return float(re.search(rb"captured=([\d.]+)", jpeg[:80])[1])


def percentiles(values, *ranks):
    return "/".join(f"{value:.1f}" for value in np.percentile(values, ranks))


@asynccontextmanager
async def socket_to(mirror, path):
    cookie = "; ".join(f"{name}={value}" for name, value in mirror.http.cookies.items())
    async with (
        aiohttp.ClientSession(headers={"Cookie": cookie}) as session,
        session.ws_connect(mirror.origin + path, max_msg_size=0) as socket,
    ):
        yield socket


def watch(mirror, seconds):
    """Each frame of the next seconds, with the time at which it arrived."""

    async def frames():
        received, end = [], time.monotonic() + seconds
        async with socket_to(mirror, "/ws/frames") as socket:
            while not received or time.monotonic() < end:
                await socket.send_str("ready")
                jpeg = await socket.receive_bytes(timeout=30)
                received.append((jpeg, time.monotonic()))
        return received

    return asyncio.run(frames())


def in_a_process_of_its_own(work, *arguments):
    """MediaPipe takes its process off the network for good, loopback included."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def timed(work, *arguments, **options):
    began = time.monotonic()
    work(*arguments, **options)
    return 1000 * (time.monotonic() - began)
