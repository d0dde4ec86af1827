// A word for each kind of fault holds the first segment that has it, less 2^31, or else zero.
enum { BAD_OFFSET, NO_RESULT };
#define SEGMENT_LIMIT ((i64)1 << 31)

FUNCTION void note_fault(GLOBAL i32 *faults, u32 kind, index_t segment) {
    atomically_min_i32(GLOBAL, faults + kind, (i32)((i64)segment - SEGMENT_LIMIT));
}

// The last launch writes an sf_outcome, and clears the words for the next run.
KERNEL void report_faults(GLOBAL i32 *faults, GLOBAL i64 *outcomes, index_t place) {
    if (local_id() != 0)
        return;
    i32 first = faults[BAD_OFFSET] ? faults[BAD_OFFSET] : faults[NO_RESULT];
    outcomes[2 * place] = first ? first + SEGMENT_LIMIT : 0;
    outcomes[2 * place + 1] = first ? STATUS_INVALID : 0;
    faults[BAD_OFFSET] = faults[NO_RESULT] = 0;
}
