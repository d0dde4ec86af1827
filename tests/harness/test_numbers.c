#include "harness/base/numbers.h"
#include "harness/data/writer.h"
#include "harness/measure/statistics.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

TEST("harness", sizes_read_as_people_type_them) {
    static const struct {
        const char *text;
        uint64_t size;
    } sizes[] = {{"0", 0},         {"32K", 32768}, {"32k", 32768},    {"4M-4K", 4190208},
                 {"1e6", 1000000}, {"1e+3", 1000}, {"1.5M", 1572864}, {"4G+3", 4294967299}};
    uint64_t size;
    for (size_t i = 0; i < SF_COUNT(sizes); i++) {
        assert_ok(parse_size(sizes[i].text, &size));
        ck_assert_uint_eq(size, sizes[i].size);
    }
    static const char *const bad[] = {"", "K", "-1", "1.5", "4K-4M", "1KB", "1M-", "inf", "nan"};
    for (size_t i = 0; i < SF_COUNT(bad); i++)
        assert_fails(parse_size(bad[i], &size), SF_INVALID, "is not a size");
    ck_assert_str_eq(size_text(4190208).text, "4M-4K");
}

TEST("harness", sizes_and_values_read_back_from_their_text) {
    uint64_t state = 1;
    for (int trial = 0; trial < 5000; trial++) {
        uint64_t size = next_random(&state) % 5000 << 10 * (trial % 3);
        uint64_t read;
        assert_ok(parse_size(size_text(size).text, &read));
        ck_assert_uint_eq(read, size);

        union {
            uint64_t bits;
            double f64;
            float f32;
        } any = {next_random(&state)};
        if (!isnan(any.f64))
            ck_assert(strtod(value_text((sf_value){SF_F64, .real = any.f64}).text, NULL) ==
                      any.f64);
        if (!isnan(any.f32))
            ck_assert(strtof(value_text((sf_value){SF_F32, .real = any.f32}).text, NULL) ==
                      any.f32);
    }
}

static void assert_spelled_as_by_printf(sf_type type, double real) {
    char text[40];
    real = type == SF_F32 ? (float)real : real;
    snprintf(text, sizeof text, "%.0f", fabs(real) < 1e17 ? real : 0.0);
    for (int digits = 1; strtod(text, NULL) != real && !isnan(real); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, real);
        if (type == SF_F32 && strtof(text, NULL) == real)
            break;
    }
    short_text spelled = value_text((sf_value){type, .real = real});
    if (strcmp(spelled.text, isnan(real) ? "nan" : text) != 0)
        ck_abort_msg("%a is spelled %s, not %s", real, spelled.text, text);
}

TEST("harness", values_are_spelled_as_by_printf) {
    uint64_t state = 2;
    for (int power = -1074; power <= 1024; power++) {
        double any = (double)(int64_t)next_random(&state);
        double reals[] = {ldexp(1, power), ldexp(any, power - 63), ldexp(any, power % 50 - 50),
                          pow(10, power % 40), power % 2 ? -0.0 : NAN};
        for (size_t i = 0; i < 2 * SF_COUNT(reals); i++)
            assert_spelled_as_by_printf(i % 2 ? SF_F32 : SF_F64, reals[i / 2]);
    }
}

TEST("harness", a_long_list_is_written_in_order) {
    enum { COUNT = 100001 };
    static int64_t integers[COUNT] = {INT64_MIN, INT64_MAX, 0, 99999999, 100000000};
    uint64_t state = 3;
    for (int i = 5; i < COUNT; i++)
        integers[i] = (int64_t)next_random(&state) >> i % 64;
    g_autoptr(GString) expected = g_string_new("");
    for (int i = 0; i < COUNT; i++)
        g_string_append_printf(expected, "%lld\n", (long long)integers[i]);
    g_autofree char *text = NULL;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    write_numbers(file, FORMAT_TEXT, &(number_list){SF_I64, COUNT, integers});
    fclose(file);
    ck_assert(strcmp(text, expected->str) == 0);
}

TEST("harness", the_interval_takes_the_tabulated_order_statistics) {
    static const int ranks[][3] = {
        {6, 1, 6}, {9, 2, 8}, {20, 6, 15}, {100, 40, 61}, {2000, 956, 1045}};
    static double samples[2000];
    for (size_t i = 0; i < SF_COUNT(ranks); i++) {
        int count = ranks[i][0];
        for (int sample = 0; sample < count; sample++)
            samples[sample] = count - sample;
        summary times = summarize(samples, (size_t)count);
        ck_assert_double_eq(times.median, (count + 1) / 2.0);
        ck_assert_double_eq(times.low, ranks[i][1]);
        ck_assert_double_eq(times.high, ranks[i][2]);
    }
    ck_assert(!summarize(samples, 5).has_interval);
}
