"""Notices that stand in for what a page cannot show.

The command reads its warnings from these notices, so it says just what the page says.
"""

from bs4 import BeautifulSoup, Tag

_RUNS_NO_SCRIPTS = "This page runs no scripts, so show a picture or a GIF in its place."
_FETCHES_NOTHING = "This page loads no other file."
_FRAMES = "iframe, object, embed"
_MEDIA = {"img": "picture", "image": "picture", "video": "video", "audio": "sound"}
# With their script gone, these would be dead buttons and empty boxes.
_NEED_THEIR_SCRIPT = "button, canvas, form, select, input[type=range], img:not([src])"
_LONGEST_NAME = 80


def notice(what: str, why: str) -> Tag:
    """A notice for the page. `what` names the thing, and `why` is one or more sentences."""
    made = Tag(name="span", attrs={"class": "left-out"})
    made.string = f"Left out: {what}. {why}"
    return made


def needs_a_script(what: str) -> Tag:
    """The notice for something that only a script can draw."""
    return notice(f"{what}, which needs a script", _RUNS_NO_SCRIPTS)


def notices_in(body: str) -> list[tuple[int, str]]:
    """The number of the cell and the text of each different notice in a lesson's page."""
    found = BeautifulSoup(body, "html.parser").select(".left-out[data-cell]")
    return list(dict.fromkeys((int(str(tag["data-cell"])), tag.get_text()) for tag in found))


def make_static(soup: BeautifulSoup) -> None:
    """Put a notice in place of everything in some HTML that would run a script or fetch a file."""
    for tag in soup.select("link, base, meta, style[scoped]"):  # These hold no content.
        tag.extract()
    if soup.select("script"):
        for tag in soup.select(f"script, {_NEED_THEIR_SCRIPT}"):
            tag.extract()
        soup.append(needs_a_script("an animation, a chart or some other part of this cell"))
    for tag in soup.select(".jp-Mermaid"):
        tag.append(needs_a_script("the drawing of this Mermaid diagram"))
    for tag in soup.select(_FRAMES):
        tag.replace_with(notice(f"an embedded page{_named(_sources(tag))}", _FETCHES_NOTHING))
    for tag in soup.select(", ".join(_MEDIA)):
        if not any(source.startswith("data:") for source in _sources(tag)):
            name = _named([str(tag.get("alt", "")), *_sources(tag)])
            tag.replace_with(notice(f"a {_MEDIA[tag.name]}{name}", _FETCHES_NOTHING))


def _sources(tag: Tag) -> list[str]:
    names = ("src", "data", "href", "xlink:href")
    return [
        str(own[name]) for own in (tag, *tag.select("source")) for name in names if own.get(name)
    ]


def _named(names: list[str]) -> str:
    shown = [name[:_LONGEST_NAME] for name in names if name and not name.startswith("data:")]
    return f" ({', '.join(shown)})" if shown else ""
