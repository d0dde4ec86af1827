#include "harness/report/formats/formats.h"

#include "harness/base/support.h"
#include "harness/report/parts.h"

#include <stdlib.h>
#include <string.h>

static void write_text(FILE *out, const char *text, char separator) {
    bool quoted = strpbrk(text, ",;\"\r\n");
    fputs(quoted ? "\"" : "", out);
    // A spreadsheet would take it for a formula.
    if (*text && strchr("=+-@\t\r", *text))
        fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fprintf(out, "%s%c", quoted ? "\"" : "", separator);
}

static void write_number(FILE *out, bool present, int decimals, double number) {
    if (present)
        fprintf(out, "%.*f", decimals, number);
    fputc(',', out);
}

static void write_count(FILE *out, const json_t *object, const char *name) {
    const json_t *count = json_object_get(object, name);
    write_number(out, count, 0, json_number_value(count));
}

static void write_line(FILE *out, const table *grid, const table_entry *entry) {
    static const char *const key_texts[] = {"experiment", "variant", "device", "op",
                                            "type",       "timing",  "cache"};
    static const char *const places[] = {"", "fastest", "tied"};
    const json_t *row = entry->row;
    const json_t *ran = json_object_get(row, "ran");
    const json_t *metrics = json_object_get(row, "metrics");
    for (size_t i = 0; i < SF_COUNT(key_texts); i++)
        write_text(out, text_field(row, key_texts[i]), ',');
    char *params = json_dumps(json_object_get(row, "params"), JSON_COMPACT | JSON_SORT_KEYS);
    write_text(out, params, ',');
    free(params);
    write_count(out, row, "n");
    write_text(out, text_field(row, "status"), ',');
    write_number(out, entry->timed, 0, entry->time.median);
    write_number(out, entry->time.has_interval, 0, entry->time.low);
    write_number(out, entry->time.has_interval, 0, entry->time.high);
    write_number(out, entry->timed, 0, (double)json_array_size(json_object_get(row, "samples_ns")));
    write_number(out, entry->timed && !is_loop(row) && strcmp(grid->rate_unit.text, "GB/s") == 0, 3,
                 entry->rate);
    write_number(out, entry->timed && is_per_node(row), 3, entry->rate);
    write_number(out, entry->percent_of_roof > 0, 2, entry->percent_of_roof);
    write_text(out, places[entry->place], ',');
    write_count(out, ran, "passes");
    write_count(out, metrics, "rounds");
    write_count(out, metrics, "jumps");
    write_text(out, text_field(ran, "lanes"), ',');
    write_count(out, metrics, "device_ns");
    if (json_object_get(metrics, "error"))
        fprintf(out, "%g", json_number_value(json_object_get(metrics, "error")));
    fputc(',', out);
    write_text(out, text_field(row, "reason"), ',');
    const json_t *repeated = json_object_get(metrics, "bits_repeated");
    write_number(out, repeated, 0, json_is_true(repeated));
    if (json_object_get(metrics, "round_ns"))
        fprintf(out, "%g", json_number_value(json_object_get(metrics, "round_ns")));
    fputc(',', out);
    write_number(out, entry->timed, 0, entry->time.mean);
    write_number(out, entry->time.count > 1, 0, entry->time.deviation);
    write_number(out, entry->timed, 0, (double)entry->time.outliers);
    const json_t *work = json_object_get(metrics, "work");
    write_number(out, work, 0, json_number_value(work));
    write_text(out, text_field(metrics, "work_unit"), '\n');
}

void write_csv(FILE *out, const table_set *sets, size_t count) {
    fputs(count > 1 ? RUN_COLUMN "," : "", out);
    fputs("experiment,variant,device,op,type,timing,cache,params,n,status,median_ns,low_ns,high_ns,"
          "samples,gb_per_s,ns_per_node,percent_of_roof,place,passes,rounds,jumps,lanes,device_ns,"
          "error,reason,bits_repeated,round_ns,mean_ns,stddev_ns,outliers,work,work_unit\n",
          out);
    for (size_t run = 0; run < count; run++) {
        for (const table *grid = sets[run].tables; grid < sets[run].tables + sets[run].count;
             grid++) {
            for (size_t entry = 0; entry < grid->size_count * grid->column_count; entry++) {
                if (grid->entries[entry].row && count > 1)
                    fprintf(out, "%c,", run_letter(run));
                if (grid->entries[entry].row)
                    write_line(out, grid, &grid->entries[entry]);
            }
        }
    }
}
