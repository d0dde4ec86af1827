// What Oclgrind, the simulated GPU or a compiler found in a kernel, each thing once.
#pragma once

#include "kernels/runtime/sim/sim.h"

typedef enum {
    FINDING_RACE = SF_SIM_RACE,
    FINDING_MISSING_FENCE = SF_SIM_MISSING_FENCE,
    FINDING_LOCK_STEP = SF_SIM_LOCK_STEP,
    FINDING_BAD_MASK = SF_SIM_BAD_MASK,
    FINDING_DIVERGENT_BARRIER = SF_SIM_DIVERGENT_BARRIER,
    FINDING_DEADLOCK = SF_SIM_DEADLOCK,
    FINDING_BAD_ACCESS = SF_SIM_BAD_ACCESS,
    FINDING_UNINITIALIZED_READ = SF_SIM_UNWRITTEN_READ,
    FINDING_COMPILE_ERROR,
} finding_kind;

typedef struct {
    finding_kind kind;
    unsigned line;            // of the compiled text; 0 if the log names none
    unsigned other_line;      // of a race's or a divergence's other party, if another; else 0
    char detail[256];         // what happened, the first time
    const char *explanation;  // why that is wrong, for a student
    const char *templates[2]; // that hold the two lines; NULL for the user's text
    bool may_be_harmless;     // unless a result is wrong
} finding;

enum { MOST_FINDINGS = 32 };

typedef struct {
    finding items[MOST_FINDINGS]; // the first ones, in the log's order
    size_t count;
    char trouble[256]; // why Oclgrind could not follow the kernel; "" if it could
} finding_list;

finding_list findings_from_oclgrind(const char *log);
finding_list findings_from_compiler(const char *log);
// It keeps pointing at the cure.
void findings_add_from_sim(finding_list *list, const sf_sim_finding *found);

// As sf_sim_finding_name, or "compile-error".
const char *finding_kind_name(finding_kind kind);
