"""What a person sees in place of a page that they may not open."""

import base64
import hashlib
import html

from aiohttp import web

from edge.languages import Language
from edge.web.assets import texts

# In the page itself, since a stranger is refused the style sheets too.
_STYLE = """
body { display: grid; place-content: center; gap: 1rem; min-height: 90dvh; margin: 0 2rem;
  background: #121112; color: #f6f1ea; font: 1.15rem/1.4 system-ui, sans-serif;
  text-align: center }
h1 { max-width: 32rem; margin: 0; font: 1.7rem/1.2 "Noto Serif", Georgia, serif }
p { max-width: 32rem; margin: 0; color: #c5bdb4 }
"""
_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
_POLICY = f"default-src 'none'; style-src 'sha256-{_HASH}'; frame-ancestors 'none'"


def refusal_page(status: int, code: str, message: str, language: Language) -> web.Response:
    words = texts(language)
    heading = words.get(f"locked_out.{code}", words["error.other"])
    cure = words.get(f"locked_out.{code}.cure", message)
    page = (
        f'<!doctype html><html lang="{language}"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Salon Mirror</title><style>{_STYLE}</style>"
        f"<h1>{html.escape(heading)}</h1><p>{html.escape(cure)}</p></html>"
    )
    headers = {"Content-Security-Policy": _POLICY}
    return web.Response(status=status, text=page, content_type="text/html", headers=headers)
