#!/bin/sh
# Optional packages from conda-forge. Two are OpenCL runtimes for the tests, about 500 MB each: Intel's
# has real sub-groups, and the newer PoCL has emulated ones. The third is a CUB with all its modes.
# Usage: extra-runtimes.sh install [PACKAGE...] | prefix PACKAGE | vendors PACKAGE
set -eu
home=${SYNCFOLD_RUNTIMES:-${XDG_CACHE_HOME:-$HOME/.cache}/syncfold/runtimes}

case $1 in
prefix) exec echo "$home/$2" ;;
vendors) exec echo "$home/$2/etc/OpenCL/vendors" ;;
esac
shift
[ $# -gt 0 ] || set -- intel-opencl-rt pocl-cpu cccl=3.2
for wanted; do
    package=${wanted%=*}
    [ ! -d "$home/$package/etc/OpenCL/vendors" ] && [ ! -d "$home/$package/include/cccl" ] || continue
    [ "$package" != intel-opencl-rt ] || [ "$(uname -m)" = x86_64 ] || continue
    if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "deps: $package needs micromamba, mamba or conda; going on without it" >&2
        continue
    fi
    echo "deps: installing $package from conda-forge into $home"
    "$conda" create --yes --quiet --prefix "$home/$package" --override-channels --channel conda-forge "$wanted"
done
