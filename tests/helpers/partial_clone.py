"""A partial clone whose remote cannot be reached, as when a checkout keeps no credentials."""

import shutil


def cut_off(project, *options):
    """Make the project a clone of itself that has the content of HEAD's files and of no others."""
    origin, clone = (project.folder.with_name(name) for name in ("origin.git", "clone"))
    project.git("config", "uploadpack.allowFilter", "true")
    (project / ".git").rename(origin)
    command = ("git", "clone", "-q", "--filter=blob:none", *options, origin.as_uri(), str(clone))
    project.must(*command, env={"GIT_NO_LAZY_FETCH": "0"})
    (clone / ".git").rename(project / ".git")
    shutil.rmtree(origin)
    shutil.rmtree(clone)
    project.git("status")
