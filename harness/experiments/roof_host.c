#include "harness/experiments/read_probe.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/workload.h"

static sf_status prepare(cell *self) {
    self->setting_count = READ_SETTINGS;
    return SF_OK;
}

static sf_status reset(cell *self, input_kind kind) {
    read_probe *probe = self->state;
    workload *input = self->shared;
    const sf_buffer *buffer;
    SF_TRY(workload_on_host(input, kind, &buffer));
    read_probe_set(probe, buffer->handle, input->array.bytes, self->setting);
    self->ran = (what_ran){.groups = some_count(probe->tasks),
                           .other = with_flag(with_count(NULL, "streams", probe->streams),
                                              "prefetches", probe->prefetches)};
    return SF_OK;
}

static sf_status run(cell *self) {
    read_probe_run(self->state);
    return SF_OK;
}

static bool verify(cell *self, input_kind kind) {
    const read_probe *probe = self->state;
    return roof_checksum_is_right(self, kind, probe->sums, probe->tasks);
}

static void release(cell *self) { read_probe_release(self->state); }

const cell_functions host_roof_cell = {prepare, reset, run, verify, release, sizeof(read_probe)};
