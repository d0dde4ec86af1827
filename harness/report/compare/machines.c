#include "harness/report/compare/comparison.h"

#include "harness/base/support.h"

#include <stdlib.h>
#include <string.h>

static void add_if_different(json_t *differences, const char *prefix, const char *name, json_t *one,
                             json_t *other) {
    if (one == other || json_equal(one, other))
        return;
    char *full = format_text("%s%s", prefix, name);
    json_object_set_new(differences, full, json_pack("[O?O?]", one, other));
    free(full);
}

static void add_fields(json_t *differences, const char *prefix, json_t *one, json_t *other) {
    json_t *names = json_object();
    json_object_update(names, one);
    json_object_update(names, other);
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        add_if_different(differences, prefix, name, json_object_get(one, name),
                         json_object_get(other, name));
    }
    json_decref(names);
}

// The chosen one, or the host.
static json_t *device_of(const run_record *run, bool wants_host) {
    size_t i;
    json_t *device;
    json_array_foreach (json_object_get(run->header, "devices"), i, device)
        if (!wants_host || field_is(device, "id", "host"))
            return device;
    return NULL;
}

json_t *differences_between(const run_record runs[2]) {
    static const char *const objects[] = {"topology", "environment"};
    static const char *const fields[] = {"compiler", "flags", "commit", "command", "seed"};
    json_t *differences = json_object();
    add_fields(differences, "device ", device_of(&runs[0], false), device_of(&runs[1], false));
    add_fields(differences, "host ", device_of(&runs[0], true), device_of(&runs[1], true));
    for (size_t i = 0; i < SF_COUNT(objects); i++)
        add_fields(differences, "", json_object_get(runs[0].header, objects[i]),
                   json_object_get(runs[1].header, objects[i]));
    for (size_t i = 0; i < SF_COUNT(fields); i++)
        add_if_different(differences, "", fields[i], json_object_get(runs[0].header, fields[i]),
                         json_object_get(runs[1].header, fields[i]));
    return differences;
}

bool are_one_machine(const run_record runs[2]) {
    json_t *differences = differences_between(runs);
    bool is_one = !json_object_get(differences, "device name") &&
                  !json_object_get(differences, "host name") &&
                  !json_object_get(differences, "cores");
    json_decref(differences);
    return is_one;
}
