#!/bin/sh
# Adds the finished runs in an archive of a bundle's run.sh to results/, and writes their reports.
# It takes no log, since those name paths. Usage: add-results.sh SYNCFOLD ARCHIVE [RESULTS_FOLDER]
set -eu
syncfold=$1 archive=$2 results=${3:-results}
fail() { echo "add-results: $1" >&2; exit 2; }
[ -f "$archive" ] || fail "name an archive of the bundle, as in: make add-results ARCHIVE=my-gpu.tar.gz"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/unpacked" "$scratch/ready"
tar -xzf - -C "$scratch/unpacked" --no-same-owner <"$archive" 2>"$scratch/log" ||
    fail "$archive cannot be unpacked: $(grep -m 1 . "$scratch/log")"
[ -z "$(find "$scratch/unpacked" ! -type f ! -type d)" ] || fail "$archive holds more than plain files"

field() { tr -d '\r' <"$2" | sed -n "s/^ *\"$1\": \(.*\),\$/\1/p" | head -n 1; }

for header in "$scratch"/unpacked/*/*/run.json; do
    [ -e "$header" ] || fail "$archive holds no run"
    run=${header%/run.json}
    step=${run##*/}
    if ! grep -q '"finished": true' "$header"; then
        echo "add-results: $step is not finished, and is left out" >&2
        continue
    fi
    [ -f "$run/rows.jsonl" ] && [ "$(wc -l <"$run/rows.jsonl")" = "$(field cells "$header")" ] &&
        [ -n "$(field name "$header")" ] || fail "$step is damaged: it lacks rows or its device. Nothing was added"
    name=$(echo "$(field backend "$header") $(field name "$header") ${step#opencl-}" |
        tr 'A-Z\n' 'a-z ' | LC_ALL=C sed 's/[^a-z0-9][^a-z0-9]*/-/g; s/^-//; s/-$//')
    [ ! -e "$results/$name" ] || fail "$results/$name exists; remove it to replace it. Nothing was added"
    mkdir "$scratch/ready/$name" 2>/dev/null || fail "two runs would be named $name. Nothing was added"
    cp "$header" "$run/rows.jsonl" "$scratch/ready/$name"
    case $step in
    sync) notes="summary.txt gpu.txt" ;;
    hazards) notes=witnesses.md ;;
    *) notes= ;;
    esac
    for note in $notes; do
        [ ! -s "$run/../$note" ] || cp "$run/../$note" "$scratch/ready/$name"
    done
    "$syncfold" report "$scratch/ready/$name" >/dev/null 2>"$scratch/log" || fail "$step: $(cat "$scratch/log")"
done
[ -n "$(ls "$scratch/ready")" ] || fail "$archive holds no finished run"
mkdir -p "$results"
for run in "$scratch"/ready/*; do
    mv "$run" "$results"
    echo "$results/${run##*/}/report.md"
done
