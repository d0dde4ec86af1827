// What Oclgrind or a compiler found in a kernel, each thing once.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FINDING_RACE,
    FINDING_DIVERGENT_BARRIER,
    FINDING_UNINITIALIZED_READ,
    FINDING_BAD_ACCESS,
    FINDING_COMPILE_ERROR,
} finding_kind;

typedef struct {
    finding_kind kind;
    unsigned line;           // of the compiled text; 0 if the log names none
    unsigned other_line;     // of a race's or a divergence's other party, if another; else 0
    char detail[256];        // what happened, the first time
    const char *explanation; // why that is wrong, for a student
} finding;

enum { MOST_FINDINGS = 32 };

typedef struct {
    finding items[MOST_FINDINGS]; // the first ones, in the log's order
    size_t count;
    char trouble[256]; // why Oclgrind could not follow the kernel; "" if it could
} finding_list;

finding_list findings_from_oclgrind(const char *log);
finding_list findings_from_compiler(const char *log);

bool findings_include(const finding_list *list, finding_kind kind);

// "race", "divergent-barrier", "uninitialized-read", "bad-access" or "compile-error".
const char *finding_kind_name(finding_kind kind);
