// How a user's kernel is to be launched, and where it leaves its result. Options pin parts of it, a
// survey finds the rest, and zero stands for what is still open.
//
// Lengths and places count scalars, also where the kernel takes vectors.
#pragma once

#include "kernels/runtime/plain_kernel.h"
#include "sync/operator.h"

enum { USUAL_GROUP_SIZE = 256, NO_PARAMETER = -1 };
enum { USUAL_ITEMS = 4 }; // for a kernel that is told how many to take

typedef enum {
    ROLE_OPEN,
    ROLE_INPUT,
    ROLE_FACTOR, // the second input of a dot product
    ROLE_OUTPUT,
    ROLE_ZEROS, // any other buffer, such as a counter or the groups' partial results
    ROLE_SCRATCH,
    ROLE_LENGTH,
    ROLE_ROW, // the length of one group's part
    ROLE_ITEMS,
    ROLE_GROUP_SIZE,
    ROLE_GROUPS,
    ROLE_IDENTITY,
    ROLE_NUMBER,
} parameter_role;

typedef enum { GROUPS_OPEN, GROUPS_ONE, GROUPS_MANY } group_rule;
typedef enum { LENGTHS_OPEN, LENGTHS_ANY, LENGTHS_WHOLE, LENGTHS_FIXED } length_rule;
typedef enum {
    RESULT_OPEN,
    RESULT_SLOTS,
    RESULT_TOTAL,
    RESULT_ATOMIC,
    RESULT_IN_PLACE
} result_rule;

// The words of the options and of JSON, by those numbers. NULL ends each list.
extern const char *const role_names[], *const group_rule_names[], *const length_rule_names[],
                                                                      *const result_rule_names[];

// It crosses pipes as it is, and holds no pointer.
typedef struct {
    char kernel[SF_PLAIN_NAME_BYTES];
    char op[16];
    bool has_type;
    sf_type type;
    unsigned group_size;
    unsigned items; // only if they are pinned
    group_rule groups;
    length_rule lengths;
    result_rule result;
    parameter_role roles[SF_MAX_PLAIN_PARAMETERS];
    int64_t numbers[SF_MAX_PLAIN_PARAMETERS]; // for ROLE_NUMBER

    // From the declarations.
    char parameter_names[sizeof((sf_plain_kernel){0}.parameter_names)];
    char macros[128];   // that the file leaves to its host code; a semicolon ends each
    bool has_old_calls; // shuffles or votes with no mask
    unsigned width;     // of the input's elements
    // Its elements are the T that we define, so it was written for the contract of docs/check.md's
    // example: any length, and a result from each group.
    bool is_ours;

    uint64_t tile; // what a group takes, in one round if it strides; 0 until all is settled
    uint64_t most; // that it can take at all; 0 for any number
    unsigned unit; // what the length counts
    bool strides;
    uint64_t grid; // the groups that a stride is written for; 0 if it follows the launch
    // Group g's results are `slots` scalars from first + g * pitch. Only group 0's count in a
    // total.
    uint64_t first, pitch, slots;
    bool starts_at_identity; // the output does, instead of as poison
    uint64_t scratch;        // local memory, as so many scalars of the input
    uint64_t spare_bytes;    // for each group, in each buffer of zeros
    unsigned lanes;          // of a sub-group on the device, for Oclgrind to follow; 0 if not known
    bool is_cooperative;     // it synchronizes its grid
    bool spans_groups;       // a scan does, unless each group scans its own tile
    bool has_state;          // it writes __device__ variables

    bool is_observed;
    bool is_guessed; // a parameter has a value that may well be wrong
} kernel_contract;

// The operator "scan" leaves open which of these it is.
#define INCLUSIVE_SCAN "inclusive-scan"
#define EXCLUSIVE_SCAN "exclusive-scan"
bool names_a_scan(const char *op);

int contract_position(const kernel_contract *contract, parameter_role role);
// Interned.
const char *contract_parameter_name(const kernel_contract *contract, int position);
// Those of --parameters; NULL if they are open.
const char *contract_roles_text(const kernel_contract *contract);
unsigned contract_items(const kernel_contract *contract);

// One launch.
typedef struct {
    uint64_t length;
    uint64_t held; // by its input, which is filled up with the identity
    uint64_t groups;
} launch_shape;

// A kernel that strides gets at most `most_groups`, unless that is 0.
launch_shape contract_shape(const kernel_contract *contract, uint64_t length, uint64_t most_groups);

// For a pipe or a message. The text is interned, and a broken one gives an open contract.
const char *contract_pack(const kernel_contract *contract);
kernel_contract contract_unpack(const char *text);
