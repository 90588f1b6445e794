#!/bin/sh
# Moves the tag v1, which workflows use, to the release whose tag is given.
set -eu
tag=$1

if ! git show "$tag:golden_guard/__init__.py" | grep -Fqx "__version__ = \"${tag#v}\""; then
    echo "$tag is not the __version__ in golden_guard/__init__.py."
    exit 1
fi

newest=$(git tag --list --sort=-version:refname | grep -Ex 'v1\.[0-9]+\.[0-9]+' | head -n 1)
if [ "$tag" != "$newest" ]; then
    echo "v1 stays where it is, since $newest is newer than $tag."
    exit 0
fi

git tag --force v1 "$tag^{commit}"
git push --force origin refs/tags/v1
