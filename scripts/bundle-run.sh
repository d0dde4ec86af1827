#!/bin/sh
# Runs the tests, compute-sanitizer and a sweep on this node's GPU within 8 minutes, and leaves one
# archive of the results in the current folder.
# Usage: run.sh [DEVICE [SWEEP OPTION...]]     The default device is cuda.
set -u
bundle=$(cd "$(dirname "$0")" && pwd)
device=${1:-cuda}
[ $# -eq 0 ] || shift
deadline=$(($(date +%s) + 465))
name=syncfold-results-$(date -u +%Y%m%d-%H%M%S)
results=$PWD/$name
mkdir "$results" || exit 2
failed=0

say() { echo "$1" | tee -a "$results/summary.txt"; }

# Usage: step NAME SECONDS COMMAND...
step() {
    step_name=$1 seconds=$2
    shift 2
    started=$(date +%s)
    (cd "$results" && timeout -k 2 "$seconds" "$@") >"$results/$step_name.log" 2>&1
    code=$?
    case $code in
    0) verdict=passed ;;
    124 | 137) verdict="FAILED: stopped at its time limit" ;;
    *) verdict="FAILED with exit code $code: $(tail -n 1 "$results/$step_name.log")" ;;
    esac
    say "$step_name ($(($(date +%s) - started)) s): $verdict"
    [ $code -eq 0 ] || failed=1
    return $code
}

run_sanitizers() {
    sanitizer=$(command -v compute-sanitizer || echo "${CUDA_HOME:-/usr/local/cuda}/bin/compute-sanitizer")
    if [ "${device%%:*}" != cuda ] || [ ! -x "$sanitizer" ]; then
        say "compute-sanitizer: NOT RUN, as it needs a CUDA device and the toolkit's compute-sanitizer"
        return
    fi
    for tool in memcheck racecheck synccheck initcheck; do
        step "$tool" 25 env CK_RUN_CASE=every_pairing_is_right_at_seeded_lengths SYNCFOLD_TEST_LARGEST=20000 \
            "$sanitizer" --tool "$tool" --error-exitcode 9 "$bundle/tests" device
    done
}

# One process for all tests: a context takes longer to create than a test to run.
export CK_FORK=no SYNCFOLD_TEST_DEVICE="$device"
step devices 20 "$bundle/syncfold" devices
if step first-sum 20 "$bundle/syncfold" reduce --generate ones --size 1M --variant auto --device "$device"; then
    step tests 120 "$bundle/tests" reduce device
    run_sanitizers
    # A sweep that is cut short keeps its rows, and the resident ones come first.
    [ $# -gt 0 ] || set -- --types f64,f32
    step sweep $((deadline - $(date +%s))) "$bundle/syncfold" sweep --device "$device" --out run "$@"
    sed -n '/^sync: /,$p' "$results/sweep.log"
fi

tar -czf "$name.tar.gz" "$name" && rm -r "$results"
echo "The results are in $name.tar.gz. Unpack it, and \`syncfold report $name/run\` draws the figures."
exit $failed
