// What the plugin and the command agree on. The plugin appends these lines to a file:
//
//   launch KERNEL WORK_ITEMS_PER_GROUP
//   read|write|atomic SPACE ARRAY TYPE BUFFER OFFSET GROUP WORK_ITEM HEXADECIMAL_BYTES
//   barrier GROUP [divergent]
//   finding THE FIRST ERROR THAT OCLGRIND REPORTS
//
// TYPE is what the instruction takes the bytes for: f32, f64, i32, i64 or other.
#pragma once

#define RECORDER_VARIABLE "SYNCFOLD_RECORDING" // names that file

enum {
    RECORDER_MOST_LINES = 30000,
    RECORDER_FULL = 98, // the exit code after that many
};
