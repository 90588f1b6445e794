"""Draws a comment with headless Chromium, in a style near GitHub's.

    python scripts/picture.py               # docs/comment.png, from a real failure of examples/imu
    python scripts/picture.py IN.md OUT.png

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
WIDTH = 860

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
<script>document.title = Math.ceil(document.body.getBoundingClientRect().height)</script>
"""


def real_comment(folder: Path) -> str:
    project = shutil.copytree(ROOT / "examples" / "imu", folder / "imu")
    identity = ("-c", "user.name=example", "-c", "user.email=example@example.invalid")
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "The base"]):
        subprocess.run(["git", *arguments], cwd=project, check=True)
    source = project / "features.c"
    source.write_text(source.read_text().replace("n - STD_DDOF", "n - 1"))
    for command in (
        "run --cc gcc --cc clang --json ../legs/run.json",
        "diff --json ../legs/diff.json",
        "report ../legs --markdown ../comment.md",
    ):
        tool = [sys.executable, "-m", "golden_guard"]
        subprocess.run([*tool, *command.split()], cwd=project, stdout=subprocess.DEVNULL)
    return (folder / "comment.md").read_text(encoding="utf-8")


def draw(comment: str, picture: Path, folder: Path) -> None:
    page = folder / "comment.html"
    html = MarkdownIt("commonmark").enable("table").render(comment)
    page.write_text(PAGE.replace("COMMENT", html), encoding="utf-8")

    def chromium(height: int | str, *options: str) -> str:
        quiet = ("background-networking", "component-update", "gpu", "quic", "sync")
        command = [
            *("chromium", "--headless", "--no-first-run", "--hide-scrollbars"),
            *(f"--disable-{name}" for name in quiet),
            *(f"--user-data-dir={folder / 'profile'}", f"--window-size={WIDTH},{height}"),
        ]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        command += [*options, page.as_uri()]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    (height,) = re.findall(r"<title>(\d+)</title>", chromium(800, "--dump-dom"))
    chromium(height, f"--screenshot={picture.resolve()}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if len(sys.argv) == 3:
            draw(Path(sys.argv[1]).read_text(encoding="utf-8"), Path(sys.argv[2]), Path(scratch))
        else:
            draw(real_comment(Path(scratch)), ROOT / "docs" / "comment.png", Path(scratch))
