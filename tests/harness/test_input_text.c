// The reader of text.
#include "harness/base/support.h"
#include "harness/data/input/source.h"
#include "tests/harness/input_files.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct {
    const char *text;
    sf_type type;
    uint64_t count;
    union {
        int64_t integers[6];
        double reals[6];
    };
} texts[] = {
    {"-0 9007199254740993 -9223372036854775808 +7\n", SF_I64, 4,
     .integers = {0, 9007199254740993, INT64_MIN, 7}},
    {"-0 9007199254740993 -0# \n-3 0.5\n2", SF_F64, 6, .reals = {-0.0, 0x1p53, -0.0, -3, 0.5, 2}},
    {"1 99999999999999999999 -0 1e0\n", SF_F64, 4, .reals = {1, 1e20, -0.0, 1}},
};

TEST("harness", text_turns_into_f64_as_if_it_had_been_from_the_start) {
    for (size_t i = 0; i < SF_COUNT(texts); i++) {
        write_file("numbers", texts[i].text);
        for (size_t capacity = 1; capacity <= texts[i].count + 1; capacity++) {
            int64_t bits[6] = {0};
            uint64_t count;
            ck_assert_int_eq(stream("numbers", capacity, bits, &count), texts[i].type);
            ck_assert_uint_eq(count, texts[i].count);
            ck_assert_mem_eq(bits, texts[i].integers, count * sizeof *bits);
        }
    }
    shell("{ yes -- '-0 0 -4' | head -n 5000; echo 0.5; } >late");
    number_list numbers;
    assert_ok(read_numbers("late", NULL, 15001, &numbers));
    ck_assert_uint_eq(numbers.count, 15001);
    const double *reals = numbers.elements;
    for (size_t i = 0; i < 15000; i += 3)
        ck_assert(reals[i] == 0 && signbit(reals[i]) && !signbit(reals[i + 1]) &&
                  reals[i + 2] == -4);
    free(numbers.elements);
}

TEST("harness", text_reads_the_same_wherever_the_buffer_ends) {
    static const char tail[] = "\r\n\xef\xbb\xbf-12.5e+1 # 9\r\n\r\n345#6\r7 ";
    static char text[SOURCE_BUFFER_BYTES + 2 * sizeof tail];
    for (size_t before = 0; before < sizeof tail; before++) {
        memset(text, '#', SOURCE_BUFFER_BYTES);
        memcpy(text + SOURCE_BUFFER_BYTES - before, tail, sizeof tail);
        write_file("numbers", text);
        double reals[3];
        uint64_t count;
        ck_assert_int_eq(stream("numbers", 2, reals, &count), SF_F64);
        ck_assert(count == 3 && reals[0] == -125 && reals[1] == 345 && reals[2] == 7);
        write_bytes("numbers", "a", BYTES("stray"));
        number_list numbers;
        assert_fails(read_numbers("numbers", NULL, 1 << 20, &numbers), SF_INVALID,
                     "line 5: 'stray'");
        free(numbers.elements);
    }
}

TEST("harness", text_is_rounded_as_strtod_rounds_it) {
    enum { COUNT = 20000 };
    static double wide[COUNT];
    static float narrow[COUNT];
    uint64_t seed = 2;
    FILE *file = fopen("numbers", "w");
    for (int i = 0; i < COUNT; i++) {
        // Halfway between two f32 or two f64, or as near to it as 19 digits come.
        int bits = i % 2 ? 24 : 53;
        uint64_t odd = next_random(&seed) >> (64 - bits) | UINT64_C(1) << bits | 1;
        char text[64];
        snprintf(text, sizeof text, i % 3 ? "-%.*Le" : "%.*Lf", 18 - i % 11 / 8 * (i % 19 - 3),
                 ldexpl(odd, i % 89 - 25 - bits));
        wide[i] = strtod(text, NULL);
        narrow[i] = strtof(text, NULL);
        fprintf(file, "%s\n", text);
    }
    fclose(file);
    for (sf_type type = SF_F32; type <= SF_F64; type++) {
        number_list numbers;
        assert_ok(read_numbers("numbers", &type, COUNT, &numbers));
        ck_assert_uint_eq(numbers.count, COUNT);
        ck_assert(memcmp(numbers.elements, type == SF_F32 ? (void *)narrow : wide,
                         COUNT * sf_type_bytes(type)) == 0);
        free(numbers.elements);
    }
}

// Several buffers, whose parts start wherever a line does: often inside a label that looks like
// rows.
TEST("harness", a_long_table_keeps_its_rows_and_their_lines) {
    enum { ROWS = 100000 };
    FILE *file = fopen("table", "w");
    fputs("name,n\r\n", file);
    for (int row = 0; row < ROWS; row++)
        fprintf(file, row % 50 ? "tree number %d,%d\r\n" : "\"%d\n%0999d,1\nb,2\n\",0\r\n", row,
                row);
    fclose(file);
    number_list numbers;
    assert_ok(read_numbers("table", NULL, ROWS, &numbers));
    int64_t right = 0;
    while (right < ROWS && ((int64_t *)numbers.elements)[right] == (right % 50 ? right : 0))
        right++;
    ck_assert_int_eq(right, ROWS);
    free(numbers.elements);
    write_bytes("table", "a", BYTES("oak,?"));
    assert_refused(shell("syncfold reduce table"), "line 106002: '?' marks a missing value");
}

static long peak_kibibytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

TEST("harness", a_long_comment_or_line_takes_no_memory) {
    shell("{ head -c 30000000 /dev/zero | tr '\\0' '#'; echo; seq -s ' ' 3000000; } >long");
    long before = peak_kibibytes();
    number_reader *reader;
    assert_ok(reader_open(&(input_request){"long", .type = &(sf_type){SF_I32}}, &reader));
    int32_t elements[4096];
    number_batch batch = {.capacity = SF_COUNT(elements), .elements = elements};
    int64_t sum = 0;
    do {
        assert_ok(reader_next(reader, &batch));
        for (size_t i = 0; i < batch.count; i++)
            sum += elements[i];
    } while (batch.count == batch.capacity);
    reader_close(reader);
    ck_assert_int_eq(sum, INT64_C(3000000) * 3000001 / 2);
    ck_assert_int_lt(peak_kibibytes() - before, 16 << 10);
    assert_refused(shell("yes 1 | tr -d '\\n' | syncfold reduce -"), "more than 2000 characters");
}
