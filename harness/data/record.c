#include "harness/data/record.h"

sf_status run_load(const char *folder, run_record *record) {
    stored_run run;
    sf_status status = run_open(folder, &run);
    *record = (run_record){header_to_json(&run.header), json_array(), run.intact_bytes};
    for (size_t i = 0; i < run.rows->len; i++)
        json_array_append_new(record->rows, row_to_json(run.rows->pdata[i]));
    run_close(&run);
    return status;
}

void run_release(run_record *record) {
    json_decref(record->header);
    json_decref(record->rows);
    *record = (run_record){0};
}

bool run_is_finished(const run_record *record) {
    return json_is_true(json_object_get(record->header, "finished"));
}
