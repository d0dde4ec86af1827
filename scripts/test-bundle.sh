#!/bin/sh
# Checks that build/bundle is small, needs nothing but the C library, runs from another folder, and
# survives steps that fail.
set -eu
fail() { echo "bundle: $1" >&2; exit 1; }
elsewhere=$(mktemp -d)
trap 'rm -rf "$elsewhere"' EXIT
cp -r build/bundle "$elsewhere/moved here"
bundle="$elsewhere/moved here"

[ "$(du -sb "$bundle" | cut -f 1)" -lt 50000000 ] || fail "it is 50 MB or more"

! find "$bundle" | grep -i fftw || fail "it holds FFTW, whose licence is the GPL"

# The loader logs each library that it starts, the peers' too.
LD_DEBUG=libs "$bundle/syncfold" variants --device host 2>&1 >/dev/null |
    sed -n 's/.*calling init: //p' >"$elsewhere/loaded"
grep -q "moved here/peers/" "$elsewhere/loaded" || fail "no peer was loaded"
if grep -v -E "moved here/|/(ld-linux[^/]*|lib(c|m|dl|rt|pthread))\.so" "$elsewhere/loaded"; then
    fail "those libraries came from outside"
fi

make -f mk/build.mk stand-in
source=$PWD
cd "$elsewhere"
export CUDA_HOME=/nowhere PATH=/usr/bin:/bin XDG_CACHE_HOME="$elsewhere"
echo tests/kernels/test_runtime.c >"$bundle/test-files.txt"

# Usage: expect EXIT_CODE PATTERN...     of the latest run.sh
expect() {
    [ "$code" -eq "$1" ] || fail "exit code $code instead of $1: $(cat log)"
    shift
    for pattern; do grep -q "^$pattern" log || fail "no '$pattern' in: $(cat log)"; done
}
try() { "$bundle/run.sh" "$@" >log 2>&1 && code=0 || code=$?; }

# On OpenCL these can pass.
try --steps 'first-sum sync clblast tests' opencl 4K
expect 0 "sync .*passed" "clblast .*passed" "tests .*passed"
"$source/scripts/add-results.sh" "$bundle/syncfold" syncfold-results-*.tar.gz >log
grep -q clblast "$(cat log)" || fail "the added run has no report"

# The notebook, in a source tree that needs no building.
mkdir -p clone/notebooks clone/include clone/build
touch clone/include/syncfold.h
echo 'deps all bundle:' >clone/Makefile
ln -s "$bundle" "$bundle/syncfold" clone/build && mv "clone/build/moved here" clone/build/bundle
sed 's/DEVICE = \\"cuda/DEVICE = \\"opencl/; s/SIZES = \\"/&4K,8K/; s/STEPS = \\"/&sync/' \
    "$source/notebooks/gpu.ipynb" >clone/notebooks/gpu.ipynb
IPYTHONDIR=$elsewhere jupyter-nbconvert --execute --to notebook --stdout clone/notebooks/gpu.ipynb >log 2>&1 ||
    fail "the notebook failed: $(tail -n 20 log)"
grep -q image/svg log && [ -e clone/build/runs/my-gpu.tar.gz ] || fail "the notebook left no figure or no archive"

# Planted failures: `ladder` crashes, `primitives` hangs, and `rank` takes long the first time.
mv "$bundle/syncfold" "$bundle/real"
cat >"$bundle/syncfold" <<'END'
#!/bin/sh
case $2 in
ladder) echo last words && kill -SEGV $$ ;;
primitives) exec sleep 100 ;;
rank) [ -e slept ] || { touch slept && exec sleep 100; } ;;
esac
END
chmod +x "$bundle/syncfold"
SYNCFOLD_STEP_SECONDS=1 try --out 'my run' --steps 'ladder primitives hazards' opencl
expect 1 "ladder .*FAILED with exit code 139" "primitives .*FAILED: it hung" "hazards .*passed"
try --out 'my run' --limit 7 opencl
expect 1 "strategies .*passed" "rank: cut off" "Steps are left"
try --out 'my run' opencl
expect 1 "rank .*passed" "tune .*passed"
! grep -E "^(sync|ladder|primitives|hazards|Steps) " log || fail "a second call repeated those"
tar -xzOf 'my run.tar.gz' 'my run/ladder.log' | grep -q "last words" || fail "a failed step lost its log"
try --steps laddre
expect 2 "run.sh: .*none of the steps"
try --out 'my run' cuda
expect 2 "run.sh: .*holds something else"
mv "$bundle/real" "$bundle/syncfold"

# The stand-in driver has no CUB and no sanitizer, which must show.
if [ -d "$source/build/simulator" ]; then
    export LD_LIBRARY_PATH="$source/build/simulator" SYNCFOLD_NVRTC="$source/build/simulator/libnvrtc.so"
    try --out stand-in --steps 'first-sum sync cub tests sanitizers witnesses' cuda 4K
    expect 1 "tests .*passed" "sync .*passed" "cub .*FAILED" "sanitizers .*FAILED" "witnesses .*FAILED"
fi
echo "bundle: fine"
