#!/bin/sh
# Checks that build/bundle is small, needs nothing but the C library, and runs from another folder.
set -eu
fail() { echo "bundle: $1" >&2; exit 1; }
elsewhere=$(mktemp -d)
trap 'rm -rf "$elsewhere"' EXIT
cp -r build/bundle "$elsewhere/moved here"
bundle="$elsewhere/moved here"

[ "$(du -sb "$bundle" | cut -f 1)" -lt 50000000 ] || fail "it is 50 MB or more"

# The loader logs each library that it starts, the peers' too.
LD_DEBUG=libs "$bundle/syncfold" variants --device host 2>&1 >/dev/null |
    sed -n 's/.*calling init: //p' >"$elsewhere/loaded"
grep -q "moved here/peers/" "$elsewhere/loaded" || fail "no peer was loaded"
if grep -v -E "moved here/|/(ld-linux[^/]*|lib(c|m|dl|rt|pthread))\.so" "$elsewhere/loaded"; then
    fail "those libraries came from outside"
fi

# On OpenCL every step can pass. The stand-in driver has no CUB and no sanitizer, which must show.
make -f mk/build.mk stand-in
simulator=$PWD/build/simulator
cd "$elsewhere"
export CK_RUN_CASE=the_timer_spans_the_launches_and_only_those CUDA_HOME=/nowhere PATH=/usr/bin:/bin
"$bundle/run.sh" opencl 4K >log || fail "run.sh failed: $(cat log)"
tar -xzf syncfold-results-*.tar.gz
"$bundle/syncfold" report syncfold-results-*/sync 2>/dev/null | grep -q clblast || fail "no report"
if [ -d "$simulator" ]; then
    LD_LIBRARY_PATH=$simulator SYNCFOLD_NVRTC=$simulator/libnvrtc.so XDG_CACHE_HOME=$elsewhere \
        "$bundle/run.sh" cuda 4K >log && fail "it passed without CUB"
    for verdict in "tests .*passed" "sync .*passed" "rank .*passed" "cub .*FAILED" "memcheck .*FAILED"; do
        grep -q "^$verdict" log || fail "no '$verdict' in: $(cat log)"
    done
fi
echo "bundle: fine"
