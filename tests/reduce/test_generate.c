#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

enum { COUNT = 1031 };

static void generate_into(sf_device *device, const sf_recipe *recipe, void *elements) {
    sf_buffer buffer;
    uint64_t bytes = recipe->count * sf_type_bytes(recipe->type);
    assert_ok(sf_buffer_allocate(device, bytes, SF_MEMORY_DEVICE, &buffer));
    assert_ok(sf_generate(recipe, &buffer));
    assert_ok(sf_buffer_read(&buffer, elements, bytes));
    sf_buffer_free(&buffer);
}

TEST_EACH("device", a_device_generates_the_same_bits_as_the_host, SF_TYPE_COUNT) {
    bench stand = open_bench(NULL);
    if (needs_type(stand.info, _i)) {
        for (sf_pattern pattern = SF_ONES; pattern <= SF_ODD; pattern++) {
            uint64_t on_host[COUNT] = {0};
            uint64_t on_device[COUNT] = {0};
            sf_recipe recipe = {_i,    pattern,     UINT64_C(1) << 40 | 7,
                                COUNT, .first = 11, .shift = 40};
            generate_into(stand.host, &recipe, on_host);
            generate_into(stand.device, &recipe, on_device);
            ck_assert_mem_eq(on_host, on_device, sizeof on_host);
        }
    }
    close_bench(&stand);
}

TEST("reduce", patterns_fill_their_ranges_and_follow_the_seed) {
    enum { MANY = 20000 };
    static double values[MANY];
    static double others[MANY];
    bench stand = open_bench("host");
    generate_into(stand.host, &(sf_recipe){SF_F64, SF_SMALL_INTEGERS, 1, .count = MANY}, values);
    int seen[129] = {0};
    for (size_t i = 0; i < MANY; i++)
        seen[64 + (int)values[i]]++;
    for (int value = -64; value <= 64; value++)
        ck_assert_int_eq(seen[64 + value] > 0, value != 0);

    generate_into(stand.host, &(sf_recipe){SF_F64, SF_UNIFORM, 1, .count = MANY}, values);
    generate_into(stand.host, &(sf_recipe){SF_F64, SF_UNIFORM, 2, .count = MANY}, others);
    double low = 1;
    double high = -1;
    for (size_t i = 0; i < MANY; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
        ck_assert(values[i] != others[i]);
    }
    ck_assert(low >= -0.5 && low < -0.499 && high > 0.499 && high < 0.5);
    close_bench(&stand);
}
