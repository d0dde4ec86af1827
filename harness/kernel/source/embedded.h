// OpenCL programs often keep their kernels in string literals of the host's code.
#pragma once

// The text of each statement's strings that hold a kernel, with the lines that they have in the
// file. It is interned, or NULL if there are none.
const char *embedded_kernels(const char *host_text);
