import argparse

from edge.imaging.vision.models import ensure_models


def run(_options: argparse.Namespace) -> None:
    print(f"The models are in {ensure_models(download=True)}, and their SHA-256 sums match.")
