import argparse
import sys

from edge.config import load_settings
from edge.shades.sheet import catalogue_at
from edge.shades.space import lab_to_hex


def run(options: argparse.Namespace) -> None:
    salon = load_settings(options.config).salon
    shades = list(catalogue_at(options.catalogue or salon.catalogue))
    if options.draw:
        from edge.imaging.paint.chart import draw_chart

        draw_chart(shades, salon.language, options.draw)
    if options.check or options.draw:
        print(f"{len(shades)} shades, all usable.")
        return
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    for shade, colour in zip(shades, lab_to_hex([shade.lab for shade in shades]), strict=True):
        print(shade.code, colour, shade.level, shade.family, shade.names[salon.language], sep="\t")
