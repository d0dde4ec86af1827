#include "tests/support/pairings.h"

#include "reduce/operators.h"
#include "sync/needs.h"
#include "tests/support/matrix_product.h"
#include "tests/support/runtimes.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { SAMPLED_PAIRINGS = 4, SEED = 2027 };

bool is_full_run(void) { return getenv("SYNCFOLD_TEST_FULL"); }

size_t operator_count(void) {
    size_t built_in = 0;
    while (sf_operator_at(built_in, SF_F32))
        built_in++;
    return built_in * SF_TYPE_COUNT + 1;
}

const sf_operator *operator_at(size_t position) {
    const sf_operator *op = sf_operator_at(position / SF_TYPE_COUNT, position % SF_TYPE_COUNT);
    return op ? op : &matrix_product;
}

sf_request pairing_request(const sf_device_info *device, const pairing *chosen) {
    return (sf_request){chosen->name, chosen->group_size, .lanes = device->lanes};
}

// What keeps the order of operands has to prove it. The rest take the other operators in turns,
// but a search would forgive them a lost element, so those come last.
static void choose_operator(const sf_device_info *device, size_t turn, pairing *chosen) {
    enum { SUMS = 2 * SF_TYPE_COUNT, FIRST_DOT = SF_DOT * SF_TYPE_COUNT };
    sf_request request = pairing_request(device, chosen);
    for (size_t attempt = 0; attempt <= SUMS + operator_count(); attempt++) {
        size_t sum = (turn + attempt) % SUMS;
        size_t position = sum < SF_TYPE_COUNT ? sum : FIRST_DOT + sum - SF_TYPE_COUNT;
        chosen->op =
            attempt ? operator_at(attempt <= SUMS ? position : SUMS + operator_count() - attempt)
                    : &matrix_product;
        if (variant_runs(device, chosen->op, &request))
            return;
    }
    chosen->op = NULL;
}

static pairing complete(const sf_device_info *device, pairing chosen, size_t turn) {
    sf_stages_name(chosen.stages, chosen.name);
    chosen.group_size = chosen.stages[SF_GROUP]->warps == SF_ONE_WARP ? 0 : 2 * device->warp_width;
    choose_operator(device, turn, &chosen);
    return chosen;
}

size_t pairing_count(void) {
    const sf_stage *stages[SF_STAGE_KINDS];
    size_t count = 0;
    for (size_t cursor = 0; sf_next_pairing(&cursor, stages);)
        count++;
    return count;
}

pairing pairing_at(const sf_device_info *device, size_t position) {
    pairing chosen;
    size_t cursor = 0;
    for (size_t passed = 0; passed <= position; passed++)
        ck_assert(sf_next_pairing(&cursor, chosen.stages));
    return complete(device, chosen, position);
}

size_t stage_count(void) {
    size_t count = 1;
    while (sf_stage_at(count))
        count++;
    return count;
}

pairing pairing_around(const sf_device_info *device, size_t stage) {
    enum { ATTEMPTS = 100 };
    uint64_t state = SEED + stage;
    pairing chosen = {0};
    for (int attempt = 0; attempt < ATTEMPTS && !chosen.op; attempt++) {
        for (sf_stage_kind kind = 0; kind < SF_STAGE_KINDS; kind++)
            do
                chosen.stages[kind] = sf_stage_at(next_random(&state) % stage_count());
            while (chosen.stages[kind]->kind != kind);
        chosen.stages[sf_stage_at(stage)->kind] = sf_stage_at(stage);
        if (sf_stages_pair(chosen.stages))
            chosen = complete(device, chosen, stage);
    }
    // The last attempt may have failed on a partner.
    if (!chosen.op)
        ck_assert_int_eq(
            sf_stage_check(sf_stage_at(stage), device, operator_at(SF_I32), device->lanes),
            SF_UNSUPPORTED);
    return chosen;
}

size_t tested_pairing_count(void) {
    return is_full_run() ? pairing_count() : stage_count() + SAMPLED_PAIRINGS;
}

pairing tested_pairing_at(const sf_device_info *device, size_t position) {
    uint64_t state = SEED * position;
    if (is_full_run())
        return pairing_at(device, position);
    return position < stage_count()
               ? pairing_around(device, position)
               : pairing_at(device, (next_random(&state) >> 32) * pairing_count() >> 32);
}
