#!/bin/sh
# Does what docs/extending.md says, to a copy of the sources in the current folder.
# Usage: follow-extending.sh SOURCE_FOLDER
set -eu
for part in api harness include kernels mk pointer_jump reduce scripts sync; do
    cp -pR "$1/$part" .
done
mkdir -p results build tests
cp -pR "$1/results/published" results
# With the usual build's objects, only what the page changes is compiled.
cp -pR "$1/build/objects" "$1/build/generated" build

# A mark such as <!--write PATH --> says what the block after it is for.
awk '/^<!--(write|add|try) / { action = substr($1, 5); path = $2; anchor = $4; next }
    action && /^```./ { inside = 1; text = ""; next }
    inside && /^```$/ {
        if (action == "write") printf "%s", text >path
        if (action == "try") printf "%s", text >"try.sh"
        if (action == "add") {
            whole = ""
            while ((getline line <path) > 0) {
                if (anchor && index(line, anchor)) { whole = whole text; anchor = "" }
                whole = whole line "\n"
            }
            close(path)
            printf "%s", whole >path
            close(path)
        }
        action = inside = 0
    }
    inside { text = text $0 "\n" }' "$1/docs/extending.md"

make -f mk/build.mk -j"$(nproc)" CUDA_HOME="$(cat build/generated/toolkit)" build/syncfold
sh -e try.sh
