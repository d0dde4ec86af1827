#include "harness/sweep/devices.h"

#include "harness/base/support.h"
#include "harness/measure/cell.h"
#include "harness/sweep/supervisor.h"

enum { LIST_TIMEOUT_MS = 120000 };

static void add_device(worker_link *link, const char *id, json_t *devices) {
    json_t *described = NULL;
    if (json_array_size(devices) == MOST_DEVICES) {
        note("%s is left out: a sweep takes at most %d devices", id, MOST_DEVICES);
    } else if (ask_for_devices(link, id, &described) == SF_OK) {
        json_array_insert(devices, json_array_size(devices) - 1, json_array_get(described, 0));
    } else {
        note("%s is left out: %s", id, sf_last_error());
        link_kill(link);
    }
    json_decref(described);
}

sf_status add_other_devices(worker_link *link, json_t *devices) {
    json_t *job = json_pack("{s:b}", "list", true);
    json_t *reply = NULL;
    sf_status status = link_send(link, job);
    json_decref(job);
    if (status != SF_OK || link_receive(link, LIST_TIMEOUT_MS, &reply) != SF_OK || !reply)
        return sf_fail(SF_DEVICE_ERROR, "the drivers do not list their devices; give --device");
    const json_t *ids = json_object_get(reply, "devices");
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const char *id = json_string_value(json_array_get(ids, i));
        if (!field_is(json_array_get(devices, 0), "id", id))
            add_device(link, id, devices);
    }
    json_decref(reply);
    return SF_OK;
}
