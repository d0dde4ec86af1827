// The readers of .npy and raw files, and the commands on top of them.
#include "harness/base/support.h"
#include "harness/data/input/transpose.h"
#include "harness/data/writer.h"
#include "tests/harness/input_files.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include <zip.h>

// Spelled out here, so that the product's writer and reader cannot share a mistake.
static void write_npy(const char *path, int version, const char *dictionary, const void *data,
                      size_t size) {
    size_t length = strlen(dictionary);
    write_bytes(path, "w", BYTES("\x93NUMPY"));
    write_bytes(path, "a", (char[]){(char)version, 0, (char)length, (char)(length >> 8), 0, 0},
                version == 1 ? 4 : 6);
    write_bytes(path, "a", dictionary, length);
    write_bytes(path, "a", data, size);
}

#define C_ORDER(dtype, shape)                                                                      \
    "{'descr': '" dtype "', 'fortran_order': False, 'shape': " shape ", }\n"
#define FORTRAN(dtype, shape)                                                                      \
    "{'descr': '" dtype "', 'fortran_order': True, 'shape': " shape ", }\n"

static const struct {
    const char *dictionary;
    const char *data;
    size_t size;
    sf_type type;
    uint64_t count;
    double values[6];
} arrays[] = {
    {C_ORDER("|b1", "(3,)"), BYTES("\1\0\2"), SF_I32, 3, {1, 0, 1}},
    {C_ORDER("|i1", "(2,)"), BYTES("\x80\x7f"), SF_I32, 2, {-128, 127}},
    {C_ORDER("|u1", "()"), BYTES("\xff"), SF_I32, 1, {255}},
    {C_ORDER(">i2", "(1, 1)"), BYTES("\xff\xfe"), SF_I32, 1, {-2}},
    {C_ORDER("<u2", "(1,)"), BYTES("\xfe\xff"), SF_I32, 1, {65534}},
    {C_ORDER(">i4", "(1,)"), BYTES("\x80\0\0\1"), SF_I32, 1, {-2147483647}},
    {C_ORDER("<u4", "(1,)"), BYTES("\1\0\0\x80"), SF_I64, 1, {2147483649}},
    {C_ORDER("<i8", "(1,)"), BYTES("\0\0\0\0\0\0\0\x80"), SF_I64, 1, {-0x1p63}},
    {C_ORDER(">u8", "(1,)"), BYTES("\x40\0\0\0\0\0\0\0"), SF_I64, 1, {0x1p62}},
    {C_ORDER(">f2", "(5,)"),
     BYTES("\x3c\1\0\1\x7b\xff\xfc\0\x80\0"),
     SF_F32,
     5,
     {1 + 0x1p-10, 0x1p-24, 65504, -INFINITY, -0.0}},
    {C_ORDER(">f4", "(1,)"), BYTES("\x3f\xc0\0\0"), SF_F32, 1, {1.5}},
    {C_ORDER(">f8", "(1,)"), BYTES("\xc0\4\0\0\0\0\0\0"), SF_F64, 1, {-2.5}},
    {FORTRAN("<f8", "(3, 0, 2)"), BYTES(""), SF_F64, 0, {0}},
    {FORTRAN("|u1", "(2, 1, 3)"), BYTES("\1\4\2\5\3\6"), SF_I32, 6, {1, 2, 3, 4, 5, 6}},
    {"{\"shape\":(2L,1L),\"fortran_order\":False,\"descr\":\"u1\"}",
     BYTES("\7\1"),
     SF_I32,
     2,
     {7, 1}},
};

TEST("harness", npy_of_every_dtype_widens_without_loss) {
    for (size_t i = 0; i < SF_COUNT(arrays); i++) {
        write_npy("array", (int)i % 3 + 1, arrays[i].dictionary, arrays[i].data, arrays[i].size);
        number_list numbers;
        assert_ok(read_numbers("array", NULL, 100, &numbers));
        ck_assert_int_eq(numbers.type, arrays[i].type);
        ck_assert_uint_eq(numbers.count, arrays[i].count);
        for (uint64_t index = 0; index < numbers.count; index++) {
            sf_value value = number_at(&numbers, index);
            double real = sf_type_is_float(value.type) ? value.real : (double)value.integer;
            double expected = arrays[i].values[index];
            ck_assert_msg(real == expected && !signbit(real) == !signbit(expected), "%s gave %a",
                          arrays[i].dictionary, real);
        }
        free(numbers.elements);
    }
}

static const struct {
    const char *dictionary;
    const char *data;
    size_t size;
    const char *options;
    const char *cause;
} bad_arrays[] = {
    {C_ORDER("<i2", "(3,)"), BYTES("12345"), "", "3 elements need 6 bytes of data, and it has 5"},
    {FORTRAN("|u1", "(2, 2)"), BYTES("123"), "", "4 elements need 4 bytes of data, and it has 3"},
    {C_ORDER("<i2", "(1,)"), BYTES("123"), "", "goes on after the 2 bytes"},
    {FORTRAN("|u1", "(2, 2)"), BYTES("12345"), "", "goes on after the 4 bytes"},
    {C_ORDER("<f8", "(4294967296, 4294967296)"), BYTES(""), "", "2^63 bytes or more"},
    {C_ORDER("|u1", "(99999999999999999999999,)"), BYTES(""), "", "2^63 bytes or more"},
    {C_ORDER("|u1", "(-1,)"), BYTES(""), "", "should have a 'shape' with lengths of 0"},
    {"{'descr': '<f8', 'shape': (0,)}", BYTES(""), "", "'fortran_order'"},
    {C_ORDER("<c16", "(0,)"), BYTES(""), "", "complex"},
    {C_ORDER("<f16", "(0,)"), BYTES(""), "", "long doubles"},
    {C_ORDER("|O", "(0,)"), BYTES(""), "", "objects"},
    {C_ORDER("<U3", "(0,)"), BYTES(""), "", "strings"},
    {"{'descr': [('age', '<i4')], ", BYTES(""), "", "records"},
    {C_ORDER(">u8", "()"), BYTES("\x80\0\0\0\0\0\0\0"), "",
     "element 0: 9223372036854775808 does not fit in i64"},
    {C_ORDER(">u4", "(2,)"), BYTES("\0\0\0\1\x80\0\0\0"), "--type i32",
     "element 1: 2147483648 does not fit in i32"},
    {C_ORDER(">i4", "()"), BYTES("\1\0\0\1"), "--type f32", "16777217 does not fit in f32"},
    {C_ORDER(">i8", "()"), BYTES("\0\x20\0\0\0\0\0\1"), "--type f64", "9007199254740993 does not"},
    {C_ORDER(">f8", "()"), BYTES("\x3f\xf0\0\0\0\0\0\1"), "--type f32",
     "1.0000000000000002 does not"},
    {C_ORDER(">f2", "(2,)"), BYTES("\x3c\0\x3e\0"), "--type i64", "element 1: 1.5 does not fit"},
    {C_ORDER(">f2", "()"), BYTES("\x7e\0"), "--type i64", "nan does not fit"},
};

TEST("harness", a_bad_npy_is_refused_from_a_file_and_from_a_pipe) {
    for (size_t i = 0; i < SF_COUNT(bad_arrays); i++) {
        write_npy("bad.npy", 1, bad_arrays[i].dictionary, bad_arrays[i].data, bad_arrays[i].size);
        assert_refused(shell("syncfold reduce bad.npy --device host %s", bad_arrays[i].options),
                       bad_arrays[i].cause);
        assert_refused(
            shell("cat bad.npy | syncfold reduce - --device host %s", bad_arrays[i].options),
            bad_arrays[i].cause);
    }
    write_npy("huge.npy", 1, FORTRAN("<i4", "(1000000, 1000000)"), BYTES("1234"));
    assert_refused(shell("syncfold rank huge.npy"),
                   "need 4000000000000 bytes of data, and it has 4");
    assert_refused(shell("cat huge.npy | syncfold rank - --column all"), "limit of 2^30");
    write_npy("later.npy", 4, C_ORDER("<i4", "(0,)"), BYTES(""));
    assert_refused(shell("syncfold reduce later.npy"), "version 4.0");
    assert_refused(shell("printf '\\223NUMPY\\2\\0\\0\\0\\0\\177' | syncfold reduce -"),
                   "claims a header");
}

TEST("harness", an_npy_cut_anywhere_is_truncated) {
    static const char dictionary[] = C_ORDER("<i2", "(2,)");
    write_npy("cut.npy", 2, dictionary, BYTES("1234"));
    for (off_t size = 12 + sizeof dictionary - 1 + 4; size-- > 0;) {
        ck_assert_int_eq(truncate("cut.npy", size), 0);
        number_reader *reader;
        assert_fails(reader_open(&(input_request){.path = "cut.npy"}, &reader), SF_INVALID,
                     "truncated");
        reader_close(reader);
    }
}

TEST("harness", a_file_of_the_wrong_kind_or_length_is_refused) {
    write_bytes("pair.bin", "w", (double[]){0.1, 0.5}, 2 * sizeof(double));
    ck_assert_str_eq(shell("syncfold reduce pair.bin --type f64").out, "0.6\n");
    assert_refused(shell("syncfold reduce pair.bin"), "pair.bin is raw, so it does not say");
    assert_refused(shell("cp pair.bin pair.dat; syncfold reduce pair.dat --type f64"), "binary");
    ck_assert_str_eq(shell("syncfold reduce pair.dat --format raw --type f64").out, "0.6\n");
    ck_assert_str_eq(shell("cat pair.bin | syncfold reduce - --format raw --type f64").out,
                     "0.6\n");
    assert_refused(shell("head -c 8 pair.bin | syncfold reduce -"), "looks binary");
    assert_refused(shell("head -c 11 pair.bin >odd.RAW; syncfold reduce odd.RAW --type i32"),
                   "odd.RAW has 11 bytes, which is no multiple of the 4 bytes of an i32: 3 left");
    assert_refused(
        shell("ln -s /dev/stdin pipe.bin; cat odd.RAW | syncfold reduce pipe.bin --type f64"),
        "has 11 bytes");
    assert_refused(shell("seq 9 >text.npy; syncfold reduce text.npy"), "no .npy file");
    assert_refused(shell("printf 'PK\\3\\4' >both.npz; syncfold reduce both.npz"), "zip archive");
    assert_refused(shell("{ seq 50000; echo x7; } | syncfold reduce -"),
                   "line 50001: 'x7' is not a number");
    assert_refused(shell("{ seq 50000; printf '#\\0'; } | syncfold reduce -"), "line 50001: a NUL");
    assert_refused(shell("printf '1\\n2147483648\\n' | syncfold reduce - --type i32"),
                   "line 2: '2147483648' is outside the range of i32");
    assert_refused(shell("printf '1\\n4000000000000e26\\n' | syncfold reduce - --type f32"),
                   "line 2: '4000000000000e26' is outside the range of f32");
}

TEST("harness", binary_batches_of_any_size_give_the_same_numbers) {
    enum { COUNT = 40000 }; // more than are converted at a time
    static const size_t capacities[] = {1, 2, 3, 199, 200, 201, 32768, COUNT - 1, COUNT, COUNT + 1};
    static int32_t expected[COUNT], numbers[COUNT];
    static int16_t columns[COUNT];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = columns[i % 200 * 200 + i / 200] = (int16_t)next_random(&seed);
    write_npy("direct", 1, C_ORDER("=i4", "(40000,)"), expected, sizeof expected);
    write_npy("converted", 1, FORTRAN("=i2", "(200, 200)"), columns, sizeof columns);
    for (size_t i = 0; i < 2 * SF_COUNT(capacities); i++) {
        uint64_t count;
        stream(i % 2 ? "direct" : "converted", capacities[i / 2], numbers, &count);
        ck_assert(count == COUNT && memcmp(numbers, expected, sizeof expected) == 0);
    }
}

TEST("harness", fortran_order_comes_out_in_c_order_with_tiles_of_any_size) {
    enum { COUNT = 36000 };
    static const uint64_t shapes[][3] = {{3000, 4, 3}, {2, 3000, 6}, {3, 2, 6000}, {30, 40, 30}};
    static const size_t tile_counts[] = {7, 100, 5999, 6000, 20000, COUNT};
    static uint32_t stored[COUNT], delivered[COUNT];
    for (size_t i = 0; i < SF_COUNT(shapes) * SF_COUNT(tile_counts); i++) {
        const uint64_t *shape = shapes[i % SF_COUNT(shapes)];
        for (uint32_t index = 0; index < COUNT; index++)
            stored[index / shape[2] / shape[1] +
                   shape[0] * (index / shape[2] % shape[1] + shape[1] * (index % shape[2]))] =
                index;
        write_bytes("data", "w", stored, sizeof stored);
        byte_source source;
        assert_ok(source_open("data", "data", true, &source));
        array_layout layout = {
            {'u', .bytes = 4}, true, 3, {shape[0], shape[1], shape[2]}, .count = COUNT};
        transposer *array =
            transposer_open(&source, &layout, 4 * tile_counts[i / SF_COUNT(shapes)]);
        assert_ok(transposer_read(array, delivered, 11));
        assert_ok(transposer_read(array, delivered + 11, COUNT - 11));
        uint32_t right = 0;
        while (right < COUNT && delivered[right] == right)
            right++;
        ck_assert_uint_eq(right, COUNT);
        transposer_close(array);
        source_close(&source);
    }
}

TEST("harness", rank_and_roots_read_and_write_every_format) {
    write_npy("next.npy", 1, FORTRAN("|i1", "(2, 2, 1)"), BYTES("\1\3\2\xff"));
    write_npy("halves.npy", 1, C_ORDER(">f2", "(4,)"), BYTES("\x38\0\x3c\0\x40\0\x44\0"));
    write_bytes("next.bin", "w", (int64_t[]){1, 2, 3, -1}, 4 * sizeof(int64_t));
    write_bytes("weights.bin", "w", (float[]){0.5F, 1, 2, 4}, 4 * sizeof(float));
    static const char *const weighted[] = {
        "cat next.npy | syncfold rank - --weights halves.npy",
        "syncfold rank next.bin --type i64 --weights halves.npy",
        "syncfold rank next.npy --weights weights.bin --type f32",
        "syncfold rank next.bin --type i64 --weights weights.bin --weights-type f32"};
    for (size_t i = 0; i < SF_COUNT(weighted); i++)
        ck_assert_str_eq(shell("%s --device host 2>&1", weighted[i]).out, "3.5\n3\n2\n0\n");
    ck_assert_str_eq(shell("syncfold rank next.npy --weights next.npy --device host").out,
                     "6\n5\n3\n0\n");
    assert_contains(shell("syncfold roots next.npy --type i32 --device host").err, "no effect");
    assert_refused(shell("syncfold roots next.bin"), "give --type");
    assert_refused(shell("syncfold roots halves.npy --out roots.npy"),
                   "element 0: 0.5 does not fit");
    assert_refused(shell("cat next.npy | TMPDIR=nowhere syncfold roots -"),
                   "copy of standard input in nowhere");
    ck_assert_str_eq(shell("ls | grep roots").out, "");

    char dictionary[119]; // the data start at a multiple of 64
    snprintf(dictionary, sizeof dictionary, "%-117s\n",
             "{'descr': '<i4', 'fortran_order': False, 'shape': (4,), }");
    write_npy("expected", 1, dictionary, (int32_t[]){3, 2, 1, 0}, 4 * sizeof(int32_t));
    outcome result = shell("syncfold rank next.npy --device host --out ranks.npy && "
                           "syncfold rank next.npy --device host --out ranks.bin && "
                           "cmp ranks.npy expected && tail -c 16 expected | cmp - ranks.bin");
    assert_exit(result, 0);
}

static void write_two_by_three(const char *path) {
    write_npy(path, 1, C_ORDER("|i1", "(2, 3)"), BYTES("\1\2\3\4\5\6"));
}

TEST("harness", an_array_with_two_axes_has_columns_and_a_shape) {
    write_two_by_three("wide.npy");
    write_npy("tall.npy", 1, FORTRAN("|i1", "(3, 2)"), BYTES("\7\5\6\xff\6\7"));
    write_npy("gaps.npy", 1, C_ORDER("=f4", "(4,)"), (float[]){NAN, 4, NAN, 6}, 4 * sizeof(float));
    ck_assert_str_eq(shell("syncfold reduce wide.npy --device host --column 2").out, "7\n");
    ck_assert_str_eq(shell("syncfold reduce wide.npy --device host --op dot --column 1,3").out,
                     "27\n");
    ck_assert_str_eq(shell("syncfold reduce gaps.npy --device host --op argmax --skip-missing").out,
                     "3\n");
    assert_refused(shell("syncfold reduce wide.npy tall.npy --op dot"),
                   "wide.npy is 2x3, and tall.npy is 3x2");
    assert_refused(shell("syncfold rank tall.npy"), "several columns of numbers: 1, 2");
    ck_assert_str_eq(shell("syncfold rank tall.npy --device host --id-column 1").out, "0\n2\n1\n");
}

TEST("harness", integers_meet_floats_unrounded) {
    write_npy("whole.npy", 1, C_ORDER("=i8", "(2,)"), (int64_t[]){INT64_MAX, 2 - INT64_MAX}, 16);
    write_npy("halves.npy", 1, C_ORDER("=f4", "(2,)"), (float[]){0.5F, 0.5F}, 8);
    ck_assert_str_eq(shell("syncfold reduce whole.npy halves.npy --op dot --device host").out,
                     "1\n");
    ck_assert_str_eq(shell("echo 2.0 2 | syncfold reduce - whole.npy --op dot --device host").out,
                     "4\n");
}

TEST("harness", the_largest_unsigned_value_marks_a_root) {
    write_npy("four.npy", 1, C_ORDER("=u4", "(3,)"), (uint32_t[]){UINT32_MAX, 0, 1}, 12);
    write_npy("eight.npy", 1, C_ORDER("=u8", "(3,)"), (uint64_t[]){UINT64_MAX, 0, 1}, 24);
    ck_assert_str_eq(shell("syncfold rank four.npy --device host").out, "0\n1\n2\n");
    ck_assert_str_eq(shell("syncfold rank eight.npy --device host").out, "0\n1\n2\n");
    // Among 256 nodes, 255 is an index.
    uint8_t star[256];
    write_npy("star.npy", 1, C_ORDER("|u1", "(256,)"), memset(star, 255, sizeof star), sizeof star);
    ck_assert_str_eq(shell("syncfold roots star.npy --device host | uniq").out, "255\n");
}

static void write_archive(const char *path, const char *const *members, size_t count) {
    zip_t *archive = zip_open(path, ZIP_CREATE, NULL);
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(
            zip_file_add(archive, members[i], zip_source_file(archive, members[i], 0, 0), 0), i);
    ck_assert_int_eq(zip_close(archive), 0);
}

TEST("harness", packed_files_read_as_unpacked) {
    write_two_by_three("wide.npy");
    write_npy("w.npy", 1, C_ORDER("|i1", "(2,)"), BYTES("\12\24"));
    write_archive("one.npz", (const char *[]){"wide.npy"}, 1);
    write_archive("two.npz", (const char *[]){"wide.npy", "w.npy"}, 2);
    write_bytes("pair.bin", "w", (int32_t[]){20, 1}, 8);
    static const char *const commands[] = {
        "{ seq 3 | gzip; seq 4 6 | gzip; } >a.txt.gz; syncfold reduce a.txt.gz",
        "printf 'name,n\\na,20\\nb,1\\n' | gzip >a.csv.gz; syncfold reduce a.csv.gz",
        "gzip <wide.npy | syncfold reduce -",
        "gzip pair.bin; syncfold reduce pair.bin.gz --type i32",
        "syncfold reduce one.npz",
        "cat two.npz | syncfold reduce - --column wide"};
    for (size_t i = 0; i < SF_COUNT(commands); i++)
        ck_assert_str_eq(shell("%s --device host 2>&1", commands[i]).out, "21\n");
    ck_assert_str_eq(shell("syncfold reduce two.npz --device host --op dot --column wide:1,w").out,
                     "90\n");
    assert_refused(shell("syncfold reduce two.npz"), "several arrays of numbers: 1 'wide', 2 'w'");
    assert_refused(shell("seq 9999 | gzip | head -c 9000 | syncfold reduce -"), "truncated");
}
