#!/bin/sh
# Prints syncfold.pc. Usage: pkg-config-file.sh VERSION LIBDIR INCLUDEDIR STATIC_LIBRARIES
set -eu
escaped() { printf '%s' "$1" | sed 's/[ #]/\\&/g'; }
# Elsewhere than in the system's own folders, a program would not find the library when it starts.
case $2 in
/usr/lib* | /lib*) run_path= ;;
*) run_path=' -Wl,-rpath,${libdir}' ;;
esac
cat <<END
libdir=$(escaped "$2")
includedir=$(escaped "$3")

Name: syncfold
Description: Parallel reductions, exact sums and pointer jumping on the host, OpenCL and CUDA
Version: $1
Cflags: -I\${includedir}
Libs: -L\${libdir}$run_path -lsyncfold
Libs.private: -fopenmp $4
END
