"""A notebook's picture as HTML. A phone shows it whole, and enlarges it at a tap."""

import base64
from html import escape

from nbformat import NotebookNode

PICTURES = ("image/gif", "image/png", "image/jpeg", "image/webp", "image/svg+xml")
_PIXELS_PER_EM = 17
_USUAL_WIDTH = 900  # In pixels, for a picture that does not state its own.
_PNG_SIGNATURE = b"\x89PNG"


def alt_text(cell: NotebookNode) -> str | None:
    """The description of a cell's figure, from our metadata or from nbconvert's."""
    return cell.metadata.get("manasci", {}).get("alt") or cell.metadata.get("alt")


def figure_html(output: NotebookNode, kind: str, alt: str | None) -> str:
    """The picture of media type `kind` in a cell's output, with the cell's `alt` text if any."""
    encoded = output.data[kind]
    if kind == "image/svg+xml":
        encoded = base64.b64encode(encoded.encode()).decode()
    encoded = "".join(encoded.split())
    settings = output.get("metadata", {}).get(kind, {})
    alt = settings.get("alt") or alt or output.data.get("text/plain") or "A figure"
    image = f'<img alt="{escape(alt)}" src="{escape(f"data:{kind};base64,{encoded}")}">'
    width = settings.get("width") or _png_width(encoded)
    if isinstance(width, int | float):
        # The width is in em, so that a figure grows with the type on a projector.
        sizes = f"--width: {width / _PIXELS_PER_EM:.1f}em; --full: {width:.0f}px"
    else:
        sizes = f"--width: auto; --full: {_USUAL_WIDTH}px"
    # A hidden checkbox holds the state, because a page runs no script.
    switch = '<input type="checkbox" aria-label="Enlarge the figure">'
    return f'<figure style="{sizes}"><label class="zoom">{switch}{image}</label></figure>'


def _png_width(encoded: str) -> int | None:
    header = base64.b64decode(encoded[:32])
    return int.from_bytes(header[16:20]) if header.startswith(_PNG_SIGNATURE) else None
