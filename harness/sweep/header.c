#include "harness/sweep/header.h"

#include "harness/base/build_info.h"
#include "harness/base/support.h"
#include "harness/experiments/experiment.h"
#include "kernels/runtime/files.h"
#include "kernels/runtime/team.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

// The commit does not tell two builds of a changed tree apart.
static uint64_t hash_of_executable(void) {
    uint64_t hash = SF_HASH_START;
    FILE *file = fopen("/proc/self/exe", "rb");
    char block[1 << 14];
    for (size_t bytes; file && (bytes = fread(block, 1, sizeof block, file));)
        hash = sf_hash(hash, block, bytes);
    if (file)
        fclose(file);
    return hash;
}

// Settings of the runtimes that change times.
static json_t *environment_json(void) {
    static const char *const names[] = {
        "OMP_NUM_THREADS",        "OMP_PROC_BIND",          "OMP_WAIT_POLICY",
        "OPENBLAS_CORETYPE",      "OPENBLAS_NUM_THREADS",   "POCL_AFFINITY",
        "POCL_MAX_PTHREAD_COUNT", "POCL_WORK_GROUP_METHOD", "GLIBC_TUNABLES"};
    json_t *environment = json_object();
    for (size_t i = 0; i < SF_COUNT(names); i++)
        if (getenv(names[i]))
            json_object_set_new(environment, names[i], reason_json(getenv(names[i])));
    return environment;
}

// Equal for two runs only if the rows of one may stand for the other's.
static json_t *identity_json(const json_t *devices, const json_t *keys,
                             const sweep_settings *settings) {
    json_t *parts =
        json_pack("[I, I, I, i, b, f, o]", (json_int_t)hash_of_executable(),
                  (json_int_t)hash_json(keys), (json_int_t)settings->seed, settings->repeat,
                  settings->has_budget, settings->budget_seconds, environment_json());
    json_array_append(parts, settings->kernel);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        json_t *device = json_array_get(devices, i);
        json_array_append(parts, json_object_get(device, "name"));
        json_array_append(parts, json_object_get(device, "driver"));
        json_array_append(parts, json_object_get(device, "compute_units"));
        json_array_append(parts, json_object_get(device, "tuning"));
    }
    json_t *identity = json_sprintf("%016" PRIx64, hash_json(parts));
    json_decref(parts);
    return identity;
}

// Rows arrive in the order in which they finish, so the order of the columns is kept here.
static json_t *columns_json(const json_t *keys) {
    json_t *columns = json_object();
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const json_t *key = json_array_get(keys, i);
        const char *study = text_field(key, "experiment");
        if (!json_object_get(columns, study))
            json_object_set_new(columns, study, json_array());
        if (!list_admits(json_object_get(columns, study), text_field(key, "variant")))
            json_array_append(json_object_get(columns, study), json_object_get(key, "variant"));
    }
    return columns;
}

json_t *make_run_header(json_t *command, json_t *devices, const json_t *keys,
                        const sweep_settings *settings) {
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(NULL)}));
    const sf_topology *topology = sf_host_topology();
    return json_pack(
        "{s:i, s:b, s:s, s:s, s:O, s:I, s:O, s:s, s:s, s:{s:s, s:i}, s:o, s:o, s:I, s:o, s:{}}",
        "format", RUN_FORMAT, "finished", false, "started", started, "commit", build_commit,
        "command", command, "seed", (json_int_t)settings->seed, "devices", devices, "compiler",
        build_compiler, "flags", build_flags, "topology", "hwloc", topology->layout, "cores",
        topology->cores, "environment", environment_json(), "columns", columns_json(keys), "cells",
        (json_int_t)json_array_size(keys), "identity", identity_json(devices, keys, settings),
        "costs");
}
