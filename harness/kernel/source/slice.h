// Cuts a preprocessed CUDA file down to one kernel and the declarations that it uses.
#pragma once

#include "harness/kernel/source/declarations.h"
#include "harness/kernel/source/kernel_text.h"

// Sets the kernel's text and includes. This spoils `text`, and the tokens with it.
void slice_out(const GArray *declarations, const declaration *chosen, char *text,
               const cuda_request *request, kernel_text *kernel);
