// What the two recorders and the command agree on. Oclgrind's is a plugin, and the simulated GPU's
// is sim_recorder.c. Each appends these lines to a file, in the order in which things happened:
//
//   launch KERNEL WORK_ITEMS_PER_GROUP
//   read|write|atomic SPACE[:OWNER] ARRAY TYPE BUFFER OFFSET GROUP WORK_ITEM HEXADECIMAL_BYTES
//   barrier GROUP [divergent] [grid]
//   at LINE FILE
//   finding THE FIRST ERROR THAT THE DEVICE REPORTS
//
// TYPE is what the instruction takes the bytes for: f32, f64, i32, i64 or other. OWNER is the group
// whose local memory it is, if that is another. `at` gives the place in the source of all that
// follows it, and does not count towards the limit. Only the simulated GPU has these:
//
//   offer|take shuffle|vote TYPE GROUP WORK_ITEM SOURCE HEXADECIMAL_BYTES
//   warp-sync|fence GROUP WORK_ITEM
//
// All lanes of a call offer their values before any takes one.
#pragma once

#define RECORDER_VARIABLE "SYNCFOLD_RECORDING" // names that file

enum {
    RECORDER_MOST_LINES = 30000,
    RECORDER_FULL = 98, // the exit code after that many
};
