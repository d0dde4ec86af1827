#!/bin/sh
# Debian 12 has no ruff, so it comes from PyPI, into an environment of its own. The version is fixed,
# since another may format differently.
# Usage: ruff.sh install | ARGUMENTS OF RUFF...
set -eu
version=0.17.5
home=${XDG_CACHE_HOME:-$HOME/.cache}/syncfold/ruff-$version

if [ ! -x "$home/bin/ruff" ]; then
    [ "$1" = install ] || { echo "ruff $version is not installed (make deps-dev)" >&2; exit 1; }
    echo "deps: installing ruff from PyPI into $home"
    python3 -m venv "$home"
    "$home/bin/pip" install --quiet --disable-pip-version-check "ruff==$version"
fi
[ "$1" = install ] || RUFF_NO_CACHE=true exec "$home/bin/ruff" "$@"
