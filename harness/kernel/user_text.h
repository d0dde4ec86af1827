// The text that a compiler gets for one kernel of a user's file.
#pragma once

#include "harness/kernel/kernel_file.h"
#include "harness/kernel/source/cuda_source.h"

// Under the contract's type and group size. For OpenCL only the text and the flags are set, as the
// driver tells the rest. SF_DEVICE_ERROR, with its log, if the preprocessor refuses the file.
sf_status user_text_make(const kernel_file *file, const kernel_contract *contract,
                         bool is_for_oclgrind, kernel_text *made);

// After the compiler has refused the text. SF_OK, with one more macro in the contract or `is_fault`
// set, or else a message on what the file needs from outside.
sf_status user_text_explain(const kernel_file *file, const char *log, kernel_contract *contract,
                            bool *is_fault);
