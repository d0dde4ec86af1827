#!/bin/sh
# Prints the manual page, made from the command's own help. Usage: man-page.sh COMMAND
set -eu
as_roff() {
    sed -E 's/\\/\\e/g; s/^[.'\'']/\\\&&/; s/^usage: (.*)/.B \1/; s/^$/.PP/
            s/^  (--[a-z-]+( [A-Z][A-Z,.]*)?|[a-z]+) +(.*)/.TP\n.B \1\n\3/; s/-/\\-/g'
}
cat <<END
.TH SYNCFOLD 1 "" "$("$1" --version | cut -d ' ' -f 1,2)"
.SH NAME
syncfold \\- check and time parallel reductions and pointer jumping
.SH SYNOPSIS
.B syncfold
.I COMMAND
.RI [ OPTION ...]
.SH DESCRIPTION
Runs reductions and pointer jumping on the host, OpenCL or CUDA, under many ways of synchronizing,
and checks each result against a CPU reference. Standard output holds only the result.
.SH COMMANDS
END
for command in $("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    echo ".SS $command"
    "$1" "$command" --help | as_roff
done
cat <<'END'
.SH EXIT STATUS
0 fine; 1 a wrong result; 2 bad usage or input; 3 a device failed.
.SH ENVIRONMENT
.TP
.B SYNCFOLD_TUNINGS
The folder of tunings, instead of syncfold/tunings in the user's cache folder.
.TP
.B SYNCFOLD_SANDBOX
The default of check's \-\-sandbox: auto, require or off.
.TP
.B SYNCFOLD_NVRTC
The NVRTC library to load.
.SH SEE ALSO
.I syncfold.h
describes the C library, and the folder docs of the source has the full manual.
END
