"""Draws the docs' pictures with headless Chromium, from real failures of the examples.

    python scripts/picture.py                 # docs/comment.png and docs/page.png
    python scripts/picture.py IN.md OUT.png   # a comment, in a style near GitHub's
    python scripts/picture.py IN.html OUT.png # a page that --html wrote

It needs the development environment, gcc, clang, Chromium and a font with emoji.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
COMMENT_WIDTH, PAGE_WIDTH = 860, 1080

PAGE = """<!doctype html><meta charset="utf-8">
<style>
body { margin: 0; padding: 8px; color: #1f2328; font: 14px/1.5 "Noto Sans", sans-serif }
main { border: 1px solid #d1d9e0; border-radius: 6px; padding: 0 16px }
header { margin: 0 -16px 16px; padding: 8px 16px; background: #f6f8fa; border-radius: 6px 6px 0 0;
         border-bottom: 1px solid #d1d9e0; color: #59636e }
h3, h4 { margin: 24px 0 16px; font-weight: 600; line-height: 1.25 }
header + h3 { margin-top: 0 }
h3 { font-size: 1.25em }
p, ul, table, pre, details { margin: 0 0 16px }
table { border-collapse: collapse }
th, td { border: 1px solid #d1d9e0; padding: 6px 13px }
tr:nth-child(2n) { background: #f6f8fa }
code { font: 85% "DejaVu Sans Mono", monospace; padding: .2em .4em; border-radius: 6px;
       background: #818b981f }
h3 code, h4 code { font-size: inherit; padding: 0 .2em }
pre { padding: 16px; background: #f6f8fa; border-radius: 6px; line-height: 1.2; overflow: auto }
pre code { padding: 0; background: none; font-size: 12px }
</style>
<main><header><b>github-actions</b> bot commented</header>COMMENT</main>
"""
MEASURE = "<script>document.title = Math.ceil(document.body.offsetHeight)</script>"
# The docs show the page as far as the end of its first output's plots.
CROP = """<style>
section:has(figure) ~ *, figure ~ * { display: none !important }
</style>"""


def golden_guard(command: str, project: Path) -> None:
    tool = [sys.executable, "-m", "golden_guard"]
    subprocess.run([*tool, *command.split()], cwd=project, stdout=subprocess.DEVNULL)


def real_comment(folder: Path) -> str:
    project = shutil.copytree(ROOT / "examples" / "imu", folder / "imu")
    identity = ("-c", "user.name=example", "-c", "user.email=example@example.invalid")
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "The base"]):
        subprocess.run(["git", *arguments], cwd=project, check=True)
    source = project / "features.c"
    source.write_text(source.read_text().replace("n - STD_DDOF", "n - 1"))
    golden_guard("run --cc gcc --cc clang --json ../legs/run.json", project)
    golden_guard("diff --json ../legs/diff.json", project)
    golden_guard("report ../legs --markdown ../comment.md", project)
    return (folder / "comment.md").read_text(encoding="utf-8")


def real_page(folder: Path) -> str:
    project = shutil.copytree(ROOT / "examples" / "logmel", folder / "logmel")
    source = project / "logmel.c"
    source.write_text(source.read_text().replace("i / WINDOW", "i / (WINDOW - 1)"))
    golden_guard("explain --cc gcc --seconds 120 --html ../real.html", project)
    return (folder / "real.html").read_text(encoding="utf-8")


def draw_comment(comment: str, picture: Path, folder: Path) -> None:
    html = MarkdownIt("commonmark").enable("table").render(comment)
    draw(PAGE.replace("COMMENT", html), COMMENT_WIDTH, picture, folder)


def draw(html: str, width: int, picture: Path, folder: Path) -> None:
    page = folder / "drawn.html"
    # The page's own policy would forbid the script that measures it.
    html = html.replace("Content-Security-Policy", "", 1)
    page.write_text(html + MEASURE, encoding="utf-8")

    def chromium(height: int | str, *options: str) -> str:
        quiet = ("background-networking", "component-update", "gpu", "quic", "sync")
        command = [
            *("chromium", "--headless", "--no-first-run", "--hide-scrollbars"),
            *(f"--disable-{name}" for name in quiet),
            *(f"--user-data-dir={folder / 'profile'}", f"--window-size={width},{height}"),
        ]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        command += [*options, page.as_uri()]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    (height,) = re.findall(r"<title>(\d+)</title>", chromium(800, "--dump-dom"))
    chromium(height, f"--screenshot={picture.resolve()}")


def main(arguments: list[Path], folder: Path) -> None:
    if not arguments:
        draw_comment(real_comment(folder), ROOT / "docs" / "comment.png", folder)
        draw(real_page(folder) + CROP, PAGE_WIDTH, ROOT / "docs" / "page.png", folder)
        return
    source, picture = arguments
    if source.suffix == ".html":
        draw(source.read_text(encoding="utf-8"), PAGE_WIDTH, picture, folder)
    else:
        draw_comment(source.read_text(encoding="utf-8"), picture, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main([*map(Path, sys.argv[1:])], Path(scratch))
