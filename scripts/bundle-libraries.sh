#!/bin/sh
# Copies the shared libraries that a bundle's programs and peers need into its lib/. The C library
# and NVIDIA's libraries have to be the node's own. Each library's terms go into licences/, where
# a Debian package has them.
set -eu
bundle=$1
mkdir -p "$bundle/lib" "$bundle/licences"
ldd "$bundle/syncfold" "$bundle/tests" "$bundle"/peers/*.so | awk '$2 == "=>" { print $1, $3 }' |
    grep -v -E '^(libc|libm|libdl|librt|libpthread|libmvec|libcuda|libnvrtc|libcufft|libnvJitLink)\.so' | sort -u |
    while read -r name path; do
        cp -L "$path" "$bundle/lib/$name"
        package=$(dpkg-query -S "*/$(basename "$(realpath "$path")")" 2>/dev/null | sed 's/[:,].*//; q')
        [ ! -e "/usr/share/doc/$package/copyright" ] || cp -L "/usr/share/doc/$package/copyright" "$bundle/licences/$name.txt"
    done
