"""Runs a project's workflows under act, against the fake GitHub.

act opens a socket toward a public address whenever it starts, so both run in a network namespace
that has only loopback. This file is also the program that runs in there.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.helpers.fake_github import REPOSITORY, TOKEN, FakeGitHub

_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"

# act's artifact server speaks an older protocol, so folders are copied instead.
_STAND_INS = {
    "upload-artifact": (
        ("name", "path"),
        'mkdir -p "$STORE/$GITHUB_RUN_ID" && cd "$STORE/$GITHUB_RUN_ID"\n'
        'mkdir "$NAME" && cp "$FILES" "$NAME"',
    ),
    "download-artifact": (
        ("pattern", "path", "run-id", "github-token"),
        '[ -n "$GITHUB_TOKEN" ] || RUN_ID=$GITHUB_RUN_ID\n'
        'set -- "$STORE/$RUN_ID"/$PATTERN\n'
        '[ -e "$1" ] || exit 0\n'
        'mkdir -p "$FILES"\n'
        'if [ $# = 1 ]; then cp "$1"/* "$FILES"; else cp -r "$@" "$FILES"; fi',
    ),
}


@dataclass
class Acted:
    code: int
    log: str
    comments: list
    writes: list


def why_not():
    if missing := [name for name in ("act", "unshare", "ip") if not shutil.which(name, path=_PATH)]:
        return f"not installed: {', '.join(missing)}"
    if subprocess.run(["unshare", "-rn", "true"], capture_output=True).returncode:
        return "unshare -rn is not permitted here"
    return None


def run(project, release, env, event, comments=(), pulls=(), on="pull_request"):
    """`release` is the folder that acme/golden-guard@v1 stands for."""
    scratch = project.folder.parent / "act"
    (scratch / "store").mkdir(parents=True, exist_ok=True)
    (scratch / "event.json").write_text(json.dumps(event))
    options = ["-e", str(scratch / "event.json")]
    options += ["--local-repository", f"acme/golden-guard@v1={release}"]
    for name, (inputs, script) in _STAND_INS.items():
        ref = re.search(rf"actions/{name}@\w+", (release / "action.yml").read_text())[0]
        options += ["--local-repository", f"{ref}={_stand_in(scratch / name, inputs, script)}"]
    for name, value in {**env, "STORE": scratch / "store"}.items():
        options += ["--env", f"{name}={value}"]
    job = {"folder": str(project.folder), "home": str(scratch), "options": options}
    done = subprocess.run(
        ["unshare", "-rn", sys.executable, "-m", "tests.helpers.act"],
        input=json.dumps({**job, "on": on, "comments": list(comments), "pulls": list(pulls)}),
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=500,
    )
    assert done.returncode == 0, done.stderr
    return Acted(*json.loads(done.stdout))


def _stand_in(folder, inputs, script):
    names = {name: "FILES" if name == "path" else name.upper().replace("-", "_") for name in inputs}
    env = {variable: f"${{{{ inputs.{name} }}}}" for name, variable in names.items()}
    action = {
        "name": folder.name,
        "description": "A stand-in.",
        "inputs": {name: {"description": name} for name in inputs},
        "runs": {"using": "composite", "steps": [{"shell": "bash", "run": script, "env": env}]},
    }
    folder.mkdir(exist_ok=True)
    (folder / "action.yml").write_text(json.dumps(action))
    return folder


def _inside_the_namespace(job):
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    assert not routes, "this is not an empty network namespace"
    subprocess.run([shutil.which("ip", path=_PATH), "link", "set", "lo", "up"], check=True)
    with FakeGitHub() as github:
        github.comments, github.pulls = job["comments"], job["pulls"]
        command = [
            *("act", job["on"], "-P", "ubuntu-latest=-self-hosted"),
            *("--action-offline-mode", "--no-cache-server", "--container-daemon-socket", "-"),
            *("--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"),
            *("-s", f"GITHUB_TOKEN={TOKEN}", "--env", f"GITHUB_REPOSITORY={REPOSITORY}"),
            *("--env", f"GITHUB_API_URL={github.url}"),
            *("--env", f"GITHUB_SERVER_URL={github.url.removesuffix('/api/v3')}"),
            *job["options"],
        ]
        done = subprocess.run(
            command,
            cwd=job["folder"],
            env={"PATH": _PATH, "HOME": job["home"], "ACT_DISABLE_VERSION_CHECK": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
    return [done.returncode, done.stdout, github.comments, github.writes]


if __name__ == "__main__":
    json.dump(_inside_the_namespace(json.load(sys.stdin)), sys.stdout)
