#include "tests/support/matrix_product.h"

#include "kernels/runtime/files.h"
#include "tests/support/template.h"

#define TYPE i32
#include "sync/element.h"

#define COMMUTATIVE 0
#define ROUNDS 0

// clang-format off
TEMPLATE(
    "#define COMMUTATIVE 0\n#define ROUNDS 0\n",

    typedef struct { u32 a, b, c, d; } accumulator_t;

    FUNCTION accumulator_t identity(void) {
        accumulator_t unit = {1, 0, 0, 1};
        return unit;
    }

    FUNCTION accumulator_t lift(element_t value, index_t index) {
        u32 x = (u32)value;
        accumulator_t matrix = {x, 1, 3 * x * x - 1, 3 * x};
        return matrix;
    }

    FUNCTION accumulator_t combine(accumulator_t l, accumulator_t r) {
        accumulator_t product = {l.a * r.a + l.b * r.c, l.a * r.b + l.b * r.d,
                                 l.c * r.a + l.d * r.c, l.c * r.b + l.d * r.d};
        return product;
    }
)
// clang-format on

#include "reduce/per_type/host_folds.h"

static sf_status finish(const void *total, sf_value *value) {
    *value = (sf_value){SF_I64,
                        .integer = (int64_t)sf_hash(SF_HASH_START, total, sizeof(accumulator_t))};
    return SF_OK;
}

const sf_operator matrix_product = {"matrix_product", template_text, HOST_FOLDS, .finish = finish};

sf_value expected_matrix_product(const int32_t *elements, uint64_t count) {
    u32 rows[2][2] = {{1, 0}, {0, 1}};
    for (uint64_t i = 0; i < count; i++) {
        u32 x = (u32)elements[i];
        for (int row = 0; row < 2; row++) {
            u32 first = rows[row][0];
            rows[row][0] = first * x + rows[row][1] * (3 * x * x - 1);
            rows[row][1] = first + rows[row][1] * 3 * x;
        }
    }
    sf_value value;
    finish(rows, &value);
    return value;
}
