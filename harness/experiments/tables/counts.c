#include "harness/experiments/tables/counts.h"

#include "kernels/runtime/sim/sim.h"

void add_counts(document_sheet *sheet, const run_row *row) {
#define ADD_COUNT(name) add_text(sheet, printable(text_in(row->metrics.counts, #name)));
    SF_SIM_COUNTS(ADD_COUNT)
}
