// What the plugin and the command agree on. The plugin appends these lines to a file:
//
//   launch KERNEL WORK_ITEMS_PER_GROUP
//   read|write|atomic SPACE ARRAY BUFFER OFFSET GROUP WORK_ITEM HEXADECIMAL_BYTES
//   type f32|f64|i32|i64, once: what the first read of global memory takes its bytes for
//   barrier GROUP
//   finding THE FIRST ERROR THAT OCLGRIND REPORTS
#pragma once

#define RECORDER_VARIABLE "SYNCFOLD_RECORDING" // names that file

enum {
    RECORDER_MOST_LINES = 30000,
    RECORDER_FULL = 98, // the exit code after that many
};
