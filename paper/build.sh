#!/bin/sh
# Usage: [RUN=DIR] [COMPANIONS=DIR] build.sh SYNCFOLD FOLDER
# Builds FOLDER/paper.pdf. The companion experiments come from RUN too, unless COMPANIONS is set.
set -eu
syncfold=$1 out=$2
source=$(dirname "$0")
recorded=$source/../results/opencl-pthread-skylake-avx512-amd-epyc
companions=${COMPANIONS:-${RUN:-$recorded-companions}}

# Nothing of an earlier run may reach this paper.
rm -rf "$out/main" "$out/companions" "$out/paper.pdf" "$out/paper.aux"
"$syncfold" report --out "$out/main" -- "${RUN:-$recorded}" >/dev/null
"$syncfold" report --out "$out/companions" -- "$companions" >/dev/null
cp "$source"/*.tex "$out"
cd "$out"
for _ in references numbers; do
    pdflatex -no-shell-escape -interaction=nonstopmode -halt-on-error paper.tex >pdflatex.out ||
        { tail -n 25 pdflatex.out >&2; exit 1; }
done
echo "the paper is $out/paper.pdf"
