// The libFuzzer target of `make fuzz`. An input is a byte for the name and the type, a byte for the
// batch size and the options, and a file. Read whole and quickly from a file, or in batches and
// cell by cell from a pipe, it must give the same.
#include "harness/base/support.h"
#include "harness/data/input/collect.h"
#include "harness/data/input/npy.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define require(condition) ((condition) ? (void)0 : abort())

// A pipe holds a page at least, so writing that much never waits.
enum { LONGEST_FILE = 4096, DESCRIPTOR = 100, NO_TYPE = SF_TYPE_COUNT, MOST_NUMBERS = 1 << 14 };

// Links to DESCRIPTOR, which is a file and a pipe in turn.
static const char *const names[] = {"input", "input.npy", "input.bin"};

static FILE *open_seed(unsigned name, unsigned type) {
    static int count;
    char *path = format_text("corpus/seed-%d", count++);
    FILE *seed = fopen(path, "wb");
    free(path);
    require(seed);
    fputc((int)(type * SF_COUNT(names) + name), seed);
    fputc(count, seed);
    return seed;
}

static void write_text_seeds(void) {
    static const char *const texts[] = {
        "1 -0 +3\n9223372036854775807 -9223372036854775808 99999999999999999999 0.5\n",
        "\xef\xbb\xbfRun 7\r\n# volts\r\n1.5e-3 2#two\r\ninf nan 0x1p3 3.000e+00\r\n",
        "1.234567890123456789e-09 16777217 3.4028236e38 .5 5. 1,5 #N/A NA 1.#INF ",
        "Trees,,\r\n,name,mass\r\n0,\"a, "
        "\"\"b\n\",\"1,234.5\"\r\n1,c,\r\n2,d,2\r\nTotal,,1236.5\r\n",
        "t name x\n1 #5 2.5\n#2 b 3\n",
        " 3*1.5 2 2*NA\n",
        "sep=;\nx;y;z\na;1,5;True\n;;\nb;1.234,5;False\n#c;(4);\n",
        "# t x\n1.0D+00 1.0+100\n2 \xe2\x88\x92"
        "3\n",
        "\"t\"\t\"x\"\n\"1\"\t1\t10\n\"2\"\tNA\t20\n"};
    for (size_t i = 0; i < SF_COUNT(texts); i++) {
        for (unsigned type = 0; type <= NO_TYPE; type++) {
            FILE *seed = open_seed(i == 0 && type != NO_TYPE ? 2 : 0, type);
            fputs(texts[i], seed);
            fclose(seed);
        }
    }
}

static void write_packed_seeds(void) {
    static const char *const commands[] = {"seq 200 | gzip", "seq 200 | iconv -t UTF-16",
                                           "seq -f 'row,%g,2.5' 200"};
    for (size_t i = 0; i < SF_COUNT(commands); i++) {
        FILE *seed = open_seed(0, NO_TYPE);
        FILE *made = popen(commands[i], "r");
        for (int byte; (byte = fgetc(made)) != EOF;)
            fputc(byte, seed);
        pclose(made);
        fclose(seed);
    }
}

static void write_npy_seeds(void) {
    static const char *const dtypes[] = {"|b1", "|i1", ">i2", "<i4", ">i8", "|u1", "<u2",
                                         ">u4", "<u8", "<f2", ">f4", "<f8", "<c8"};
    static const char *const shapes[] = {"(24,)", "(2, 12)", "(2, 3, 1, 4)"};
    for (unsigned i = 0; i < SF_COUNT(dtypes) * SF_COUNT(shapes); i++) {
        const char *name = dtypes[i / SF_COUNT(shapes)];
        FILE *seed = open_seed(i % 2, i % (NO_TYPE + 1));
        char *dictionary = format_text("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", name,
                                       i % 4 ? "True" : "False", shapes[i % SF_COUNT(shapes)]);
        npy_write_header(seed, dictionary);
        free(dictionary);
        for (int byte = 0; byte < 24 * (name[2] - '0'); byte++)
            fputc(byte % 8 ? 0 : byte, seed);
        fclose(seed);
    }
}

int LLVMFuzzerInitialize(int *argument_count, char ***arguments) {
    (void)argument_count;
    (void)arguments;
    write_text_seeds();
    write_packed_seeds();
    write_npy_seeds();
    char *target = format_text("/dev/fd/%d", DESCRIPTOR);
    for (size_t i = 0; i < SF_COUNT(names); i++) {
        unlink(names[i]);
        require(symlink(target, names[i]) == 0);
    }
    free(target);
    return 0;
}

static void offer(const uint8_t *bytes, size_t size, int read_end, int write_end) {
    require(write(write_end, bytes, size) == (ssize_t)size);
    require(dup2(read_end, DESCRIPTOR) == DESCRIPTOR);
    close(write_end);
    if (read_end != write_end)
        close(read_end);
}

// `whole` is NULL if it could not be read.
static sf_status compare_batches(number_reader *reader, size_t capacity, const number_list *whole) {
    size_t bytes = sf_type_bytes(reader_facts(reader)->type);
    number_batch batch = {.capacity = capacity,
                          .elements = allocate(capacity, bytes),
                          .as_f64 = allocate(capacity, sizeof(double)),
                          .missing = allocate(capacity, sizeof(bool))};
    uint64_t count = 0;
    sf_status status;
    do {
        status = reader_next(reader, &batch);
        if (status != SF_OK || !whole)
            continue;
        bool turns_later = batch.type != whole->type;
        require(count + batch.count <= whole->count && (batch.undecided || !turns_later));
        require(memcmp(turns_later ? (void *)batch.as_f64 : batch.elements,
                       (char *)whole->elements + count * bytes, batch.count * bytes) == 0);
        count += batch.count;
    } while (status == SF_OK && batch.count == capacity);
    require(!whole || (count == whole->count && batch.type == whole->type));
    free(batch.elements);
    free(batch.as_f64);
    free(batch.missing);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t input_size) {
    if (input_size < 2 || input_size > 2 + LONGEST_FILE)
        return 0;
    const char *name = names[input[0] % SF_COUNT(names)];
    sf_type type = input[0] / SF_COUNT(names) % (NO_TYPE + 1);
    const sf_type *wanted = type == (sf_type)NO_TYPE ? NULL : &type;
    const uint8_t *bytes = input + 2;
    size_t size = input_size - 2;
    static const char *const columns[] = {NULL, "all", "2", "x"};
    input_request request = {name,
                             .type = wanted,
                             .column = columns[input[1] / 8 % 4],
                             .has_header = input[1] & 32,
                             .skips_missing = input[1] & 64,
                             .counts_rows = input[1] & 4,
                             .decimal_mark = input[1] & 128 ? ',' : 0};

    int file = memfd_create("input", 0);
    offer(bytes, size, file, file);
    g_auto(number_list) whole = {0};
    number_reader *reader;
    bool readable = reader_open(&request, &reader) == SF_OK &&
                    collect_numbers(reader, MOST_NUMBERS, 0, &whole) == SF_OK;
    reader_close(reader);
    require(readable || strstr(sf_last_error(), name));
    // Fortran's counts of repeats make many numbers of a short text.
    if (!readable && strstr(sf_last_error(), "than the limit"))
        return 0;

    int ends[2];
    require(pipe(ends) == 0);
    offer(bytes, size, ends[0], ends[1]);
    request.tracks_lines = true;
    sf_status status = reader_open(&request, &reader);
    if (status == SF_OK)
        status = compare_batches(reader, 1 + input[1] % 8, readable ? &whole : NULL);
    require((status == SF_OK) == readable);
    reader_close(reader);
    return 0;
}
