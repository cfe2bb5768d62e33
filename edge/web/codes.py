"""QR codes, as rows of 0 and 1 for the page to draw."""

import segno

from edge.consultation.chair import Station
from edge.haircuts.cuts import CUTS
from edge.languages import Language
from edge.shades.catalogue import Shade
from edge.web.assets import texts


def qr_code(text: str) -> dict[str, object]:
    code = segno.make_qr(text, error="m", encoding="utf-8")
    return {"text": text, "rows": ["".join(map(str, row)) for row in code.matrix]}


def look_card(station: Station) -> str:
    """Plain text to take home. No picture and no link."""
    language, look = station.screen.language, station.colour.look
    words = texts(language)
    first, second = look.shades(station.catalogue)
    lines = [station.settings.salon.name or "Salon Mirror"]
    for label, shade in ((words["card.shade"], first), (words["card.second"], second)):
        if shade:
            lines.append(f"{label}: {_named(shade, language)}")
    if not look.dye(station.catalogue).changes_nothing:
        strength = f" ({look.intensity:.0%})" if look.intensity < 1 else ""
        lines.append(f"{words['card.technique']}: {words[f'technique.{look.technique}']}{strength}")
    previews = station.haircuts.desk.previews if station.previews else []
    done = [preview for preview in previews if preview.status == "done"]
    chosen = [preview for preview in done if preview.id in station.screen.shown] or done[-1:]
    lines += [
        f"{words['card.cut']}: {CUTS[preview.wish.cut].names[language]}" for preview in chosen
    ]
    return "\n".join(lines)


def _named(shade: Shade, language: Language) -> str:
    name = shade.names[language]
    return name if shade.code.casefold() in name.casefold() else f"{shade.code} {name}"
