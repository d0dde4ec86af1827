#include "harness/report/claims/published.h"

#include "harness/base/support.h"

#include <stdlib.h>
#include <string.h>

static void add_if_of(const char *experiment, char *line, json_t *rows) {
    enum { EXPERIMENT, VARIANT, DEVICE, SIZE, MILLISECONDS, LABEL, FIELD_COUNT };
    const char *fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        fields[i] = strsep(&line, ",");
    if (fields[LABEL] && strcmp(fields[EXPERIMENT], experiment) == 0)
        json_array_append_new(rows, json_pack("{s:s, s:s, s:s, s:I, s:f, s:s}", "experiment",
                                              experiment, "variant", fields[VARIANT], "device",
                                              fields[DEVICE], "n", strtoll(fields[SIZE], NULL, 10),
                                              "ns", 1e6 * strtod(fields[MILLISECONDS], NULL),
                                              "label", fields[LABEL]));
}

json_t *published_rows(const char *experiment) {
    static const char *const files[] = {"sync.csv", "harris.csv", "accelerate.csv",
                                        "gpuarrays.csv"};
    json_t *rows = json_array();
    for (size_t i = 0; i < SF_COUNT(files); i++) {
        char *text = format_text("%s", published_text(files[i]));
        for (char *rest = text; rest;)
            add_if_of(experiment, strsep(&rest, "\n"), rows);
        free(text);
    }
    return rows;
}
