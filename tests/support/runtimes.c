#include "tests/support/runtimes.h"

#include "reduce/piece_plan.h"
#include "tests/support/suite.h"

#include <fnmatch.h>
#include <stdio.h>

enum {
    IEEE = SF_FEATURE_F64 | SF_FEATURE_F32_SUBNORMALS,
    BASIC = IEEE | SF_FEATURE_ATOMIC_64,
    FENCED = BASIC | SF_FEATURE_DEVICE_FENCE,
    ANY_CUDA = FENCED | SF_FEATURE_SHUFFLE | SF_FEATURE_ATOMIC_F32,
    NEWEST_CUDA = ANY_CUDA | SF_FEATURE_ATOMIC_F64 | SF_FEATURE_REDUX | SF_FEATURE_COOPERATIVE |
                  SF_FEATURE_CLUSTERS | SF_FEATURE_GRAPHS,
    NEWEST_OPENCL = FENCED | SF_FEATURE_SHUFFLE | SF_FEATURE_FIXED_SUBGROUP |
                    SF_FEATURE_SUB_GROUP_REDUCE | SF_FEATURE_WORK_GROUP_REDUCE |
                    SF_FEATURE_ATOMIC_F32 | SF_FEATURE_ATOMIC_F64,
};

// The first that matches counts. Work that one runtime can do for all goes to the first that has
// the features, so those of every `make test` lead.
static const runtime runtimes[] = {
    {"Oclgrind *", BASIC, .lanes = SF_LANES_VECTOR},
    {"syncfold *; simulated GPU", NEWEST_CUDA, .lanes = SF_LANES_WARP},
    {"Intel(R) OpenCL 2*", NEWEST_OPENCL, .lanes = SF_LANES_SUBGROUP},
    {"Portable Computing Language [7-9].*", NEWEST_OPENCL, .lanes = SF_LANES_SUBGROUP_EMULATED},
    {"Portable Computing Language *", .features = FENCED},
    {"rusticl *; llvmpipe *", .may_be_faulty = true},
    {"*; CUDA simulator", NEWEST_CUDA, .lanes = SF_LANES_WARP}, // the stand-in driver
    {"CUDA *", ANY_CUDA, .lanes = SF_LANES_WARP},
    {"NVIDIA CUDA *", FENCED | SF_FEATURE_SHUFFLE | SF_FEATURE_INLINE_PTX, .lanes = SF_LANES_WARP},
    {"OpenMP *", .features = IEEE},
};

const runtime *runtime_at(size_t position) {
    return position < SF_COUNT(runtimes) ? &runtimes[position] : NULL;
}

const runtime *runtime_of(const sf_device_info *device) {
    char text[sizeof device->driver + sizeof device->name + 1];
    snprintf(text, sizeof text, "%s; %s", device->driver, device->name);
    for (size_t i = 0; i < SF_COUNT(runtimes); i++)
        if (fnmatch(runtimes[i].pattern, text, 0) == 0)
            return &runtimes[i];
    return NULL;
}

bool has_features(const sf_device_info *device, unsigned features) {
    const runtime *known = runtime_of(device);
    unsigned missing = features & ~device->features;
    if (known && missing & known->features)
        ck_abort_msg("%s must have the features %#x", device->driver, missing & known->features);
    return !missing;
}

bool stage_takes(const sf_stage *stage, const sf_operator *op) {
    const bool fits[] = {[SF_CARRIES_ANY] = true,
                         [SF_CARRIES_SCALARS] = op->scalar_bytes > 0,
                         [SF_CARRIES_INTEGERS] = op->scalar_bytes > 0 && !op->rounds,
                         [SF_CARRIES_ONE_WORD] = op->accumulator_bytes <= sizeof(uint64_t)};
    return fits[stage->carries] && (op->commutative || !stage->reorders);
}

unsigned features_of_stage(const sf_stage *stage, const sf_operator *op) {
    bool swaps = stage->carries == SF_CARRIES_ONE_WORD;
    bool is_wide = (swaps ? op->accumulator_bytes : op->scalar_bytes) == sizeof(uint64_t);
    unsigned for_floats = is_wide ? SF_FEATURE_ATOMIC_F64 : SF_FEATURE_ATOMIC_F32;
    unsigned for_integers = is_wide ? SF_FEATURE_ATOMIC_64 : 0;
    unsigned atomics = op->rounds && !swaps ? for_floats : for_integers;
    return stage->needs | (stage->uses_atomics ? atomics : 0);
}

bool is_accepted(const sf_device_info *device, sf_status status, bool should_be, const char *what) {
    const runtime *known = runtime_of(device);
    if (status == SF_UNSUPPORTED && device->is_faulty && (!known || known->may_be_faulty) &&
        strstr(sf_last_error(), "loops short"))
        return false;
    if (status != (should_be ? SF_OK : SF_UNSUPPORTED))
        ck_abort_msg("%s must %s on %s: %s", what, should_be ? "run" : "decline", device->driver,
                     status == SF_OK ? "it was accepted" : sf_last_error());
    return should_be;
}

// A variant that is no pairing of stages must run wherever its type does.
bool variant_runs(const sf_device_info *device, const sf_operator *op, const sf_request *request) {
    const sf_stage *stages[SF_STAGE_KINDS] = {0};
    if (strchr(request->name, '+'))
        assert_ok(sf_stages_parse(request->name, stages));
    if (request->replacement)
        stages[request->replacement->kind] = request->replacement;
    unsigned features = features_of_type(op->type);
    bool is_taken = true;
    for (int kind = 0; kind < SF_STAGE_KINDS; kind++) {
        if (!stages[kind])
            continue;
        features |= features_of_stage(stages[kind], op);
        is_taken &= stage_takes(stages[kind], op);
    }
    return is_accepted(device, sf_piece_plan_check(device, op, request),
                       is_taken && has_features(device, features), request->name);
}

bool needs_variant(const sf_device_info *device, const sf_operator *op, const sf_request *request) {
    bool runs = variant_runs(device, op, request);
    if (!runs)
        skip_as_expected(sf_last_error());
    return runs;
}

bool needs_type(const sf_device_info *device, sf_type type) {
    bool has_it = has_features(device, features_of_type(type));
    if (!has_it)
        skip_as_expected("the device has no f64 arithmetic");
    return has_it;
}
