#!/bin/sh
# The steps of a bundle's run.sh that time nothing, and so use several cores.
# Usage: checks.sh tests|sanitizers|witnesses DEVICE
set -u
bundle=$(cd "$(dirname "$0")" && pwd)
device=$2
sanitizer=$(command -v compute-sanitizer || echo "${CUDA_HOME:-/usr/local/cuda}/bin/compute-sanitizer")
# One process for a file's tests: a context takes longer to create than a test to run.
export CK_FORK=no SYNCFOLD_TEST_DEVICE="$device" OMP_WAIT_POLICY=passive

# Calls this script with the word, the device and each line of the input. A context takes memory.
for_each() { xargs -r -L 1 -P "$(nproc | awk '{ print $1 < 16 ? $1 : 16 }')" "$0" "$1" "$device"; }

# Usage: logged TITLE COMMAND...     Its output comes in one piece.
logged() {
    title=$1
    shift
    output=$("$@" 2>&1)
    code=$?
    printf '== %s: exit code %d\n%s\n' "$title" $code "$output"
    [ $code -eq 0 ]
}

# Usage: witness VARIANT     Prints a row of witnesses.md.
witness() {
    variant=$1
    case $variant in
    *jump | wyllie*) set -- rank list.txt --out /dev/null ;;
    *) set -- reduce --generate ones --size 5000 --type i32 ;;
    esac
    simulated=$("$bundle/syncfold" check "$variant" --json | sed -n 's/^      "kind": "\(.*\)",/\1/p' | sort -u | xargs)
    found=
    for tool in memcheck racecheck synccheck; do
        report=$(timeout 60 "$sanitizer" --tool $tool "$bundle/syncfold" "$@" --variant "$variant" --device "$device" 2>&1)
        printf '== %s, %s\n%s\n' "$variant" $tool "$(echo "$report" | sed -n '1,8p;$p')" >&2
        case $(echo "$report" | grep 'SUMMARY: ') in
        '') found="$found $tool-did-not-finish" ;;
        *'SUMMARY: 0 '*) ;;
        *) found="$found $tool" ;;
        esac
    done
    echo "| \`$variant\` | ${simulated:-nothing} |${found:- nothing} |"
}

case $1 in
tests)
    touch "$device-tests.passed"
    grep -v -x -F -f "$device-tests.passed" "$bundle/test-files.txt" | for_each one-file
    ;;
# Check's own log is a sign of life, and a file that has passed is not run again.
one-file)
    progress=$PWD/$(basename "$3").progress
    logged "$3" env CK_INCLUDE_TAGS="$3" CK_LOG_FILE_NAME="$progress" sh -c \
        '"$0" device | grep -v "^skipped" | tee /dev/stderr | grep -q " passed, 0 failed"' "$bundle/tests" &&
        rm "$progress" && echo "$3" >>"$device-tests.passed"
    ;;
sanitizers) printf '%s\n' memcheck racecheck synccheck initcheck | for_each one-tool ;;
one-tool) logged "$3" env CK_RUN_CASE=every_timed_cell_is_right "$sanitizer" --tool "$3" --error-exitcode 9 "$bundle/tests" device ;;
one-variant) witness "$3" ;;
witnesses)
    "$sanitizer" --version || exit 1
    (seq 1 4999; echo -1) >list.txt
    {
        printf '| Variant | The simulated GPU finds | compute-sanitizer objects in |\n|---|---|---|\n'
        for_each one-variant <"$bundle/hazards.txt" | sort
    } >witnesses.md
    rm list.txt
    cat witnesses.md
    # The simulated GPU may see more, but not less. Neither may object to a safe twin.
    ! grep '^| `' witnesses.md | grep -v '^| `unsafe-[^|]*| [^n]' | grep -v '| nothing | nothing |'
    ;;
esac
