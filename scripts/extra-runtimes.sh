#!/bin/sh
# Two more OpenCL runtimes for the tests, from conda-forge, about 500 MB each: Intel's has real
# sub-groups, and the newer PoCL has emulated ones.
# Usage: extra-runtimes.sh install | vendors PACKAGE
set -eu
home=${SYNCFOLD_RUNTIMES:-${XDG_CACHE_HOME:-$HOME/.cache}/syncfold/runtimes}

if [ "$1" = vendors ]; then
    echo "$home/$2/etc/OpenCL/vendors"
    exit 0
fi
for package in intel-opencl-rt pocl-cpu; do
    [ ! -d "$home/$package/etc/OpenCL/vendors" ] || continue
    [ "$package" != intel-opencl-rt ] || [ "$(uname -m)" = x86_64 ] || continue
    if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "deps: $package needs micromamba, mamba or conda; the tests will skip it" >&2
        continue
    fi
    echo "deps: installing $package from conda-forge into $home"
    "$conda" create --yes --quiet --prefix "$home/$package" --override-channels --channel conda-forge "$package"
done
