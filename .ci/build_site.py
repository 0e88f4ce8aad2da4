"""Build the course's web site: a front page, the report, the wheel and the student notebooks."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import jinja2

from manasci import InputError
from manasci.classroom import Workspace, export_notebooks, lessons_in
from manasci.reporting import LessonFailed, write_report

HERE = Path(__file__).parent
# Colab opens a notebook from GitHub, but not from a site. push-notebooks writes this branch.
COLAB = "https://colab.research.google.com/github/{repository}/blob/student-notebooks/{name}"


def build(site: Path, address: str, repository: str, wanted: list[str]) -> None:
    """Write the site into an empty folder. `wanted` names the lessons, and is empty for all."""
    workspace = Workspace(HERE.parent)
    command = ["uv", "build", "--quiet", "--wheel", "--no-create-gitignore", "--out-dir", site]
    subprocess.run([*map(str, command), str(workspace.root)], check=True)
    (wheel,) = site.glob("*.whl")
    wheel_address = f"{address.rstrip('/')}/{wheel.name}"
    export_notebooks(site / "notebooks", wheel_address, lessons=wanted)
    write_report(workspace, site / "report", wanted=wanted, hide_code=False, progress=print)

    lessons = [
        {
            "title": lesson.read().cells[1].source.partition("\n")[0].lstrip("# "),
            "notebook": quote(f"notebooks/{lesson.path.name}"),
            "page": quote(f"report/{lesson.name}.html"),
            "colab": repository and COLAB.format(repository=repository, name=lesson.path.name),
        }
        for lesson in lessons_in(site / "notebooks")
    ]
    loaders = [jinja2.FileSystemLoader(HERE), jinja2.PackageLoader("manasci", "")]
    pages = jinja2.Environment(loader=jinja2.ChoiceLoader(loaders), autoescape=True)
    front = pages.get_template("site.html").render(
        lessons=lessons, wheel=wheel.name, wheel_address=wheel_address, repository=repository
    )
    (site / "index.html").write_text(front, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder that does not exist yet")
    parser.add_argument("--address", required=True, help="where the site will be, as https://...")
    parser.add_argument("--repository", default="", help="OWNER/NAME on GitHub, for Colab's links")
    parser.add_argument("--lessons", nargs="*", default=[], help="only these, for a trial")
    given = parser.parse_args()
    out = given.out.expanduser().absolute()
    if out.exists():
        parser.error(f"{out} already exists. Move it away, or name another folder.")
    if not given.address.startswith(("https://", "http://")):
        parser.error("--address must start with https://")
    out.parent.mkdir(parents=True, exist_ok=True)
    # Built aside, so that a failure leaves no half-made site.
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        try:
            build(Path(scratch, "site"), given.address, given.repository, given.lessons)
        except (InputError, LessonFailed) as error:
            sys.exit(f"Error: {error}")
        Path(scratch, "site").rename(out)
    print(f"The site is in {out}")


if __name__ == "__main__":
    main()
