// A kernel in a back end's own language, with none of our dialect, whose parameters are not known
// beforehand. Lines in the compiler's messages and debug information are those of the text.
#pragma once

#include "kernels/runtime/device.h"

typedef struct {
    const char *text;
    const char *name;    // NULL for the only kernel in the text
    sf_type type;        // defined as T
    unsigned group_size; // defined as GROUP_SIZE
} sf_plain_source;

// kernels/templates/plain/after.cu has these numbers too.
typedef enum { SF_PARAMETER_VALUE, SF_PARAMETER_GLOBAL, SF_PARAMETER_LOCAL } sf_parameter_kind;
typedef enum {
    SF_NUMBER_OTHER, // a vector, a struct, or a number of under 32 bits
    SF_NUMBER_FLOAT,
    SF_NUMBER_SIGNED,
    SF_NUMBER_UNSIGNED,
    SF_NUMBER_UNKNOWN, // behind a typedef that the driver does not see through
} sf_number_kind;

// For a pointer, all but `kind` describe what it points to.
typedef struct {
    uint32_t kind;
    uint32_t number;
    uint32_t is_const;
    uint32_t bytes; // to pass or allocate for one; 0 if unknown
} sf_parameter;

enum { SF_MAX_PLAIN_PARAMETERS = 4 };

typedef struct {
    sf_device *device;
    void *program; // NULL if the text did not compile
    sf_kernel kernel;
    char name[128];
    unsigned required_group_size; // 0 if any will do
    uint32_t parameter_count;     // may be above the number that is described
    sf_parameter parameters[SF_MAX_PLAIN_PARAMETERS];
} sf_plain_kernel;

// SF_DEVICE_ERROR with no program is the compiler's refusal. Release it even if this fails.
sf_status sf_plain_kernel_build(sf_device *device, const sf_plain_source *source,
                                sf_plain_kernel *plain);
void sf_plain_kernel_release(sf_plain_kernel *plain);

// The back end whose language a file of this name is in.
const char *sf_plain_backend_for(const char *file_name);

// For back ends: sets the name to the one wanted, or to the only one. Semicolons part `names`.
sf_status sf_plain_kernel_choose(const char *names, const char *wanted, sf_plain_kernel *plain);
