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

# With the simulated GPU if it is built, and else on OpenCL.
device=opencl
if [ -d build/sanitize/simulator ]; then
    device=cuda
    export LD_LIBRARY_PATH="$PWD/build/sanitize/simulator"
    export SYNCFOLD_NVRTC="$LD_LIBRARY_PATH/libnvrtc.so" XDG_CACHE_HOME="$elsewhere"
fi
cd "$elsewhere"
CK_RUN_CASE=the_timer_spans_the_launches_and_only_those CUDA_HOME=/nowhere PATH=/usr/bin:/bin \
    "$bundle/run.sh" $device --sizes 32K --repeat 1 >log || fail "run.sh failed: $(cat log)"
tar -xzf syncfold-results-*.tar.gz
"$bundle/syncfold" report syncfold-results-*/run 2>/dev/null | grep -q auto || fail "no report"
echo "bundle: fine"
