#!/bin/sh
# Prints C source with what a run records about the build. Usage: build-info.sh COMPILER FLAGS
set -eu
# `make dist` writes the commit into this file.
commit=$(grep -o '^[0-9a-f]\{12\}' .commit || echo unknown)
if [ -e .git ] && head=$(git rev-parse --short=12 HEAD 2>/dev/null); then
    commit=$head
    [ -z "$(git status --porcelain -- api include kernels sync reduce pointer_jump harness mk)" ] || commit=$head-changed
fi
# Words with a slash go, since a path may name a user.
define() {
    printf 'const char %s[] = "%s";\n' "$1" "$(echo "$2" | sed 's|[^ ]*/[^ ]*||g; s/ *$//; s/[\\"]/\\&/g')"
}
echo '#include "harness/base/build_info.h"'
define build_commit "$commit"
define build_compiler "$($1 --version | head -n 1)"
define build_flags "$2"
