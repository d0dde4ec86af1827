// A kernel in a back end's own language, with none of our dialect, whose parameters are not known
// beforehand. Lines in the compiler's messages and debug information are those of the text.
#pragma once

#include "kernels/runtime/device.h"

// The name that messages and findings give to a CUDA text.
#define SF_PLAIN_FILE "kernel.cu"

typedef struct {
    const char *text;
    // In CUDA, with its namespaces and template arguments. In OpenCL, NULL stands for the first.
    const char *name;
    unsigned group_size;
    const char *parameter_names; // of a CUDA kernel, each ended by a semicolon
    const char *includes;        // of a CUDA text, which come before anything of ours
} sf_plain_source;

// kernels/templates/plain/after.cu has these numbers too.
typedef enum { SF_PARAMETER_VALUE, SF_PARAMETER_GLOBAL, SF_PARAMETER_LOCAL } sf_parameter_kind;
typedef enum {
    SF_NUMBER_OTHER, // such as a struct
    SF_NUMBER_FLOAT,
    SF_NUMBER_SIGNED,
    SF_NUMBER_UNSIGNED,
} sf_number_kind;

// For a pointer, all but `kind` describe what it points to.
typedef struct {
    uint32_t kind;
    uint32_t number;
    uint32_t is_const;
    uint32_t bytes; // of one scalar; 0 if unknown
    uint32_t width; // scalars in a vector, or 1
} sf_parameter;

enum { SF_MAX_PLAIN_PARAMETERS = 10, SF_PLAIN_NAME_BYTES = 160, SF_PLAIN_NAMES_BYTES = 4096 };

typedef struct {
    sf_device *device;
    void *program; // NULL if the text did not compile
    sf_kernel kernel;
    char name[SF_PLAIN_NAME_BYTES];
    char all_names[SF_PLAIN_NAMES_BYTES]; // of an OpenCL text's kernels; semicolons part them
    unsigned required_group_size;         // 0 if any will do
    uint32_t parameter_count;             // may be above the number that is described
    sf_parameter parameters[SF_MAX_PLAIN_PARAMETERS];
    char parameter_names[512]; // each ended by a semicolon
} sf_plain_kernel;

// SF_DEVICE_ERROR with no program is the compiler's refusal. Release it even if this fails.
sf_status sf_plain_kernel_build(sf_device *device, const sf_plain_source *source,
                                sf_plain_kernel *plain);
void sf_plain_kernel_release(sf_plain_kernel *plain);

// The back end whose language a file of this name is in.
const char *sf_plain_backend_for(const char *file_name);

// Semicolons part `names`.
bool sf_plain_kernel_is_listed(const char *names, const char *wanted, size_t length);

// For back ends. Runs one thread of a kernel of the program, whose one parameter takes the answer.
sf_status sf_plain_ask(sf_device *device, void *program, const char *name, void *answer,
                       size_t bytes);
