// Defines the operator of depth.h for elements of TYPE.
#include "sync/element.h"
#include "tests/support/depth.h"
#include "tests/support/template.h"

#define COMMUTATIVE 1
#define ROUNDS 1
#define SCALAR u32

// A total is 0 while it has no term, since adding to nothing rounds nothing. Else it is one more
// than its longest chain.
// clang-format off
TEMPLATE(
    "#define COMMUTATIVE 1\n#define ROUNDS 1\n#define SCALAR u32\n"
    "#define SCALAR_OP(prefix) prefix##deepen\n"
    // An atomic keeps the order in which the threads come.
    "#define atomically_deepen_u32(space, address, amount) for (u32 seen = 0, found; (found = "
    "    compare_and_swap_u32(address, seen, combine(seen, amount))) != seen;) seen = found\n"
    // A driver's own reduction may take any order, and the worst is one term after another.
    "#define IN_A_ROW(reduce, mine) (reduce##max(mine) + max(reduce##add(min(mine, 1u)), 1u) - 1)\n"
    "#define sub_group_reduce_deepen(mine) IN_A_ROW(sub_group_reduce_, mine)\n"
    "#define work_group_reduce_deepen(mine) IN_A_ROW(work_group_reduce_, mine)\n",

    typedef u32 accumulator_t;

    FUNCTION accumulator_t identity(void) { return 0; }
    FUNCTION accumulator_t lift(element_t value, index_t index) { return 1; }

    FUNCTION accumulator_t combine(accumulator_t left, accumulator_t right) {
        return (left > right ? left : right) + (left && right);
    }
)
// clang-format on

#include "reduce/per_type/host_folds.h"

static sf_status finish(const void *total, sf_value *value) {
    *value = (sf_value){SF_I64, .integer = (int64_t) * (const accumulator_t *)total - 1};
    return SF_OK;
}

const sf_operator FOR_TYPE(depth_meter) = {"depth", template_text, HOST_FOLDS, .finish = finish};
