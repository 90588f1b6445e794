#!/bin/sh
# The Action's first step: installs golden-guard where the caller's Python and PATH do not see it.
# With the argument `html`, it adds matplotlib to that install.
set -eu

environment="$RUNNER_TEMP/golden-guard-$(printf %s "$GITHUB_ACTION_PATH" | cksum | cut -d ' ' -f 1)"
extra=${1-}

if [ ! -f "$environment/installed$extra" ]; then
    # The first on PATH is the project's, which may be older than golden-guard needs.
    for python in python3 python /usr/bin/python3 ""; do
        if [ -z "$python" ]; then
            echo "::error title=golden-guard::golden-guard needs Python 3.10 or later on PATH."
            exit 3
        fi
        "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null && break
    done
    # The job may have set these to steer the project's own installs.
    unset PIP_BUILD_CONSTRAINT PIP_CONSTRAINT PIP_PREFIX PIP_REQUIRE_HASHES PIP_REQUIRE_VIRTUALENV
    unset PIP_TARGET PIP_USER
    # pip starts further interpreters, and does not pass -I on to them.
    unset PYTHONHOME PYTHONPATH
    # A pip that can install elsewhere spares the new environment its own, which halves the time.
    new_enough='import pip, sys; sys.exit([*map(int, pip.__version__.split(".")[:2])] < [22, 3])'
    if "$python" -I -c "$new_enough" 2>/dev/null; then
        [ -n "$extra" ] || "$python" -I -m venv --clear --without-pip "$environment"
        set -- "$python" -I -m pip --python "$environment/bin/python"
    else
        [ -n "$extra" ] || "$python" -I -m venv --clear "$environment"
        set -- "$environment/bin/python" -I -m pip
    fi
    # Nothing is resolved here, so nothing but the pinned versions can get in, even for the build.
    set -- "$@" install --quiet --no-compile --disable-pip-version-check --no-deps
    "$@" --requirement "$GITHUB_ACTION_PATH/constraints${extra:+-$extra}.txt"
    [ -n "$extra" ] || "$@" --no-build-isolation "$GITHUB_ACTION_PATH"
    touch "$environment/installed$extra"
fi

[ -z "$extra" ] || exit 0
{
    echo "python=$environment/bin/python"
    echo "folder=$(mktemp -d "$RUNNER_TEMP/golden-guard-result.XXXXXX")"
} >>"$GITHUB_OUTPUT"
