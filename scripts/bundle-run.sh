#!/bin/sh
# Runs the tests, compute-sanitizer and two sweeps on this node's GPU within 8 minutes, and leaves one
# archive of the results in the current folder. It exits 0 only if every step ran and passed.
# Usage: run.sh [DEVICE [SIZES]]     The default device is cuda.
set -u
bundle=$(cd "$(dirname "$0")" && pwd)
device=${1:-cuda}
sizes=${2:-}
deadline=$(($(date +%s) + 465))
name=syncfold-results-$(date -u +%Y%m%d-%H%M%S)
results=$PWD/$name
mkdir "$results" || exit 2
failed=0
running=

say() { echo "$1" | tee -a "$results/summary.txt"; }

finish() {
    trap '' INT TERM
    [ -z "$running" ] || { kill "$running" && wait "$running"; say "interrupted"; failed=1; }
    # A sweep that was cut short has kept its rows.
    for run in sync rank; do
        [ ! -d "$results/$run" ] || "$bundle/syncfold" report "$results/$run" 2>/dev/null
    done
    tar -czf "$name.tar.gz" "$name" && rm -r "$results"
    echo "The results are in $name.tar.gz. Unpack it, and \`syncfold report $name/sync\` draws the figures."
    exit $failed
}
trap finish INT TERM

# Usage: step NAME SECONDS COMMAND...
step() {
    step_name=$1 seconds=$2
    shift 2
    started=$(date +%s)
    [ $((started + seconds)) -le $deadline ] || seconds=$((deadline - started))
    [ "$seconds" -gt 0 ] || seconds=1
    (cd "$results" && exec timeout -k 2 "$seconds" "$@") >"$results/$step_name.log" 2>&1 &
    running=$!
    wait $running
    code=$?
    running=
    case $code in
    0) verdict=passed ;;
    124 | 137) verdict="FAILED: stopped at its time limit" ;;
    *) verdict="FAILED with exit code $code: $(tail -n 1 "$results/$step_name.log")" ;;
    esac
    say "$step_name ($(($(date +%s) - started)) s): $verdict"
    [ $code -eq 0 ] || failed=1
    return $code
}

# The case runs what the sweeps time. The limit is 25 s for each tool.
run_sanitizers() {
    sanitizer=$(command -v compute-sanitizer || echo "${CUDA_HOME:-/usr/local/cuda}/bin/compute-sanitizer")
    for tool in memcheck racecheck synccheck initcheck; do
        step "$tool" 25 env CK_RUN_CASE=every_timed_cell_is_right \
            "$sanitizer" --tool "$tool" --error-exitcode 9 "$bundle/tests" device
    done
}

sum_ones() { step "$1" 20 "$bundle/syncfold" reduce --generate ones --size 1M --variant "$2" --device "$device"; }

# One process for all tests: a context takes longer to create than a test to run.
export CK_FORK=no SYNCFOLD_TEST_DEVICE="$device"
step devices 20 "$bundle/syncfold" devices
sum_ones first-sum auto || finish
step tests 150 "$bundle/tests" device reduce

peer=clblast
if [ "${device%%:*}" = cuda ]; then
    peer=cub
    run_sanitizers
fi
step sync 150 "$bundle/syncfold" sweep sync --device "$device" --out sync --types f64,f32 --timing resident \
    --variants "barrier,simd,hybrid,jump,multipass,auto,exact,$peer" ${sizes:+--sizes "$sizes"}
# A sweep's exit code leaves the peers out.
step "$peer" 5 sh -c "grep '\"variant\":\"$peer\"' sync/rows.jsonl >$peer.rows && ! grep -v '\"status\":\"ok\"' $peer.rows"
rm -f "$results/$peer.rows"
step rank 465 "$bundle/syncfold" sweep rank --device "$device" --out rank --shapes random \
    --variants wyllie,wyllie-async,wyllie-grid,sublists,random-mate,auto --sizes "${sizes:-1M,32M}"
finish
