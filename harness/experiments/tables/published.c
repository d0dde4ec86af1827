#include "harness/experiments/tables/published.h"

#include "harness/data/grouping.h"
#include "harness/data/row.h"

#include <stdlib.h>

static void add_row(const char *line, grouping *experiments) {
    enum { EXPERIMENT, VARIANT, DEVICE, SIZE, MILLISECONDS, LABEL };
    g_auto(GStrv) fields = g_strsplit(line, ",", 0);
    if (g_strv_length(fields) <= LABEL)
        return;
    run_row row = {.key = {intern(fields[EXPERIMENT]), intern(fields[VARIANT]),
                           intern(fields[DEVICE]), .n = strtoull(fields[SIZE], NULL, 10)},
                   .status = ROW_OK,
                   .median_ns = {1e6 * strtod(fields[MILLISECONDS], NULL), true},
                   .samples_ns = g_array_new(false, false, sizeof(double)),
                   .ran.method = intern(fields[LABEL])};
    g_array_append_val(row.samples_ns, row.median_ns.value);
    add_under_text(experiments, row.key.experiment, g_memdup2(&row, sizeof row));
}

static grouping read_files(void) {
    static const char *const files[] = {"sync.csv", "harris.csv", "accelerate.csv",
                                        "gpuarrays.csv"};
    grouping experiments = group_by_text();
    for (size_t i = 0; i < SF_COUNT(files); i++) {
        g_auto(GStrv) lines = g_strsplit(published_text(files[i]), "\n", 0);
        for (size_t line = 1; lines[line]; line++)
            add_row(lines[line], &experiments);
    }
    return experiments;
}

const GPtrArray *published_rows(const char *experiment) {
    static const GPtrArray none;
    static grouping experiments;
    if (!experiments.groups)
        experiments = read_files();
    const GPtrArray *rows = group_of_text(&experiments, experiment);
    return rows ? rows : &none;
}
