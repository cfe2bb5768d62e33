import argparse
import asyncio
import json
import logging
import platform
import sys
from dataclasses import asdict
from importlib.metadata import version

from edge.commands.doctor.checks import run_checks
from edge.commands.doctor.findings import Finding
from edge.host.isolation import forbid_core_dumps


def run(options: argparse.Namespace) -> int:
    forbid_core_dumps()
    logging.disable()  # The findings say it all, and a library's message may quote a key.
    about = {
        "version": version("salon-mirror"),
        "python": platform.python_version(),
        "machine": platform.machine(),
        "kernel": platform.release(),
    }
    if not options.json:
        print("Salon Mirror {version}, Python {python}, {machine}, Linux {kernel}".format(**about))
    findings = asyncio.run(_gather(options))
    healthy = all(finding.status != "failed" for finding in findings)
    if options.json:
        json.dump(about | {"ok": healthy, "checks": [*map(asdict, findings)]}, sys.stdout, indent=2)
        print()
    return 0 if healthy else 1


async def _gather(options: argparse.Namespace) -> list[Finding]:
    findings = []
    async for finding in run_checks(options.config, test_preview=options.test_preview):
        findings.append(finding)
        if not options.json:
            print(finding, flush=True)
    return findings
