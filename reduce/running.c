#include "reduce/running.h"

static void add_integer(sf_big_integer *sum, sf_big_integer term) {
    sum->low += term.low;
    sum->high += term.high + (sum->low < term.low);
}

void sf_running_add(sf_running *running, const sf_accumulator *piece, const sf_long_sum *exact,
                    uint64_t count) {
    const sf_operator *op = running->op;
    if (exact) {
        sf_long_sum_merge(&running->real, exact);
    } else if (sf_is_plain_sum(op)) {
        sf_value value;
        op->finish(piece, &value);
        sf_long_sum_add(&running->real, value.real, 0);
    } else if (op->as_integer) {
        add_integer(&running->integer, op->as_integer(piece));
    } else if (running->count == 0) {
        running->combined = *piece;
    } else {
        sf_accumulator moved = *piece;
        if (op->move_index)
            op->move_index(&moved, running->count);
        op->combine(&running->combined, &moved);
    }
    running->count += count;
}

sf_status sf_running_run(sf_running *running, sf_piece_plan *plan, const sf_buffer *inputs,
                         uint64_t count) {
    sf_accumulator piece;
    SF_TRY(sf_piece_plan_resize(plan, count));
    SF_TRY(sf_piece_plan_run(plan, inputs, &piece));
    sf_running_add(running, &piece, sf_piece_plan_exact_sum(plan), count);
    return SF_OK;
}

sf_status sf_running_finish(const sf_running *running, sf_value *value) {
    const sf_operator *op = running->op;
    if (op->rounds) {
        *value = (sf_value){op->type, .real = sf_long_sum_round(&running->real, op->type)};
        return SF_OK;
    }
    if (op->as_integer)
        return sf_narrow(running->integer, value);
    return running->count ? op->finish(&running->combined, value)
                          : sf_fail(SF_INVALID, "an empty input has no %s", op->name);
}
