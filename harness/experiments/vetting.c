#include "harness/experiments/vetting.h"

#include "harness/kernel/variant_check.h"
#include "kernels/runtime/sim/sim.h"
#include "reduce/operators.h"
#include "sync/hazards.h"
#include "sync/variant.h"

// Several groups of any size, and a last one that is not full.
enum { VETTED_SIZE = 5000, VETTED_SEED = 1 };

const char *plainest_pairing(const sf_stage *stage) {
    char name[SF_STAGES_NAME_BYTES];
    const sf_stage *stages[SF_STAGE_KINDS];
    for (int tries = 0; tries < 2; tries++) {
        sf_stages_parse(tries ? "stride+barrier+recursive" : "one+barrier+recursive", stages);
        stages[stage->kind] = stage;
        if (sf_stages_pair(stages))
            break;
    }
    sf_stages_name(stages, name);
    return intern(name);
}

typedef struct {
    const char *kind, *message; // NULL if there is no finding
} vetted;

// `op` is NULL for a ranking.
static vetted vet(const char *variant, const sf_operator *op) {
    vetted result = {0};
    sf_device *sim;
    variant_outcome outcome; // the cell checks its own results
    if (sf_device_open(SIM_DEVICE, &sim) == SF_OK)
        try_variant(sim, &(sf_request){.name = variant}, op, VETTED_SIZE, VETTED_SEED, &outcome);
    const sf_sim_finding *fault = sf_sim_first_fault(sim);
    if (fault) {
        sf_sim_set_error(fault);
        result = (vetted){sf_sim_finding_name(fault->kind), intern(sf_last_error())};
    }
    sf_device_close(sim);
    return result;
}

static bool is_clean(cell *self, const char *variant, const sf_operator *op) {
    static GHashTable *known;
    known = known ? known : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(known, variant)) {
        vetted result = vet(variant, op);
        g_hash_table_insert(known, (char *)intern(variant), g_memdup2(&result, sizeof result));
    }
    const vetted *result = g_hash_table_lookup(known, variant);
    if (!result->kind)
        return true;
    self->ran.finding = result->kind;
    sf_set_error("the simulated GPU finds a %s", result->message);
    return false;
}

bool passes_vetting(cell *self) {
    const sf_device_info *device = sf_device_describe(self->device);
    if (!device->prelude || device->is_simulated || sf_is_unsafe(self->key->variant))
        return true;
    if (text_is(self->key->op, "rank"))
        return is_clean(self, self->key->variant, NULL);
    const sf_stage *stages[SF_STAGE_KINDS];
    const sf_operator *sum; // of integers, which every stage carries
    if (!self->ran.stages || sf_stages_parse(self->ran.stages, stages) != SF_OK ||
        sf_operator_find("sum", SF_I32, &sum) != SF_OK)
        return true;
    for (sf_stage_kind kind = 0; kind < SF_STAGE_KINDS; kind++)
        if (!is_clean(self, plainest_pairing(stages[kind]), sum))
            return false;
    return true;
}
