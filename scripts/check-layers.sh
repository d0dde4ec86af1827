#!/bin/sh
# Holds the tree below the current folder to the layers that docs/development.md draws.
set -u
# A layer may include earlier ones. Folders that are joined by + may not include each other.
LAYERS='include kernels/templates kernels/runtime sync reduce+pointer_jump api+harness/base
    harness/data harness/measure harness/kernel harness/experiments harness/sweep harness/report
    harness/bench harness/cli'
SOURCES='api harness include kernels pointer_jump reduce sync'
status=0
fail() { echo "layers: $1" >&2; status=1; }

# Lines of FILE INCLUDED.
includes=$(grep -rE '^ *# *include +"' $SOURCES | awk -F '[:"]' '{ print $1, $3 }' | sort)

echo "$includes" | awk -v order="$(echo $LAYERS)" '
    function folder_of(path,    folder) {
        for (folder in level)
            if (index(path, folder "/") == 1)
                return folder
    }
    BEGIN {
        for (layer = split(order, layers); layer > 0; layer--)
            for (i = split(layers[layer], folders, "+"); i > 0; i--)
                level[folders[i]] = layer
    }
    {
        from = folder_of($1)
        to = folder_of($2)
        if (!from || !to)
            print $1 " includes " $2 ", and one of them is in no layer"
        else if (from != to && (level[to] >= level[from] || to == "api"))
            print $1 " includes " $2
    }' | grep . >&2 && fail "those includes go against the order"

# Prints a line for each cycle among the names that the sed script leaves of the paths.
cycles() {
    echo "$includes" | sed -E "$1" | sort -u | LC_ALL=C tsort 2>&1 >/dev/null |
        awk '/a loop/ { printf "\ncycle:"; next } { printf " %s", $2 }' | grep . >&2
}
# In the harness a source and its header count as one file. The library's interfaces know their
# implementations, so there they count as two.
cycles 's,(harness/[^ .]*)\.(c|cpp|h)( |$),\1\3,g' && fail "those files include each other"
cycles 's,/[^/ ]*( |$),\1,g' && fail "those folders include each other"

grep -rnw sf_device_launch $SOURCES | grep -vE '^(sync/executor\.c:|kernels/runtime/)' >&2 &&
    fail "only the executor launches kernels"
exit $status
