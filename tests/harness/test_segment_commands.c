// `reduce --axis`, `reduce --segments` and the experiment `segments`.
#include "harness/base/support.h"
#include "harness/data/input/npy.h"
#include "harness/measure/segment_check.h"
#include "harness/measure/segment_stream.h"
#include "reduce/generate.h"
#include "reduce/operators.h"
#include "reduce/segments/host.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static void assert_prints(const char *arguments, const char *expected) {
    outcome result = shell("syncfold reduce %s", arguments);
    assert_exit(result, 0);
    g_autofree char *words = g_strchomp(g_strdelimit(g_strdup(result.out), "\n", ' '));
    ck_assert_msg(strcmp(words, expected) == 0, "%s: '%s', not '%s'", arguments, words, expected);
}

static void write_counting_array(const char *path, const char *shape, bool is_fortran, int count) {
    FILE *file = fopen(path, "w");
    g_autofree char *header = format_text("{'descr': '|i1', 'fortran_order': %s, 'shape': (%s), }",
                                          is_fortran ? "True" : "False", shape);
    npy_write_header(file, header);
    for (int i = 0; i < count; i++)
        fputc(i, file);
    fclose(file);
}

TEST("harness", an_axis_counts_as_in_numpy) {
    write_counting_array("c.npy", "2, 1, 3, 2", false, 12);
    write_counting_array("f.npy", "2, 3", true, 6);
    write_counting_array("empty.npy", "2, 0", false, 0);
    assert_prints("c.npy --axis 2", "6 9 24 27");
    assert_prints("c.npy --axis -3", "0 1 2 3 4 5 6 7 8 9 10 11");
    assert_prints("f.npy --axis 0", "1 5 9");
    assert_prints("f.npy f.npy --op dot --axis -1", "20 35");
    assert_prints("empty.npy --axis 1", "0 0");
    assert_prints("c.npy --axis 0 --op max --out max.npy", "");
    assert_prints("max.npy --axis 1", "24 27");
    assert_refused(shell("syncfold reduce c.npy --axis 4"), "axis 4 is out of range");
    assert_refused(shell("syncfold reduce c.npy --axis x"), "whole number");
    assert_refused(shell("syncfold reduce c.npy f.npy --op dot --axis 0"), "differ in shape");
    assert_refused(shell("syncfold reduce empty.npy --axis 1 --op min"), "row 0 is empty");
}

TEST("harness", a_table_has_two_axes_and_may_have_gaps) {
    write_file("plain.txt", "1e16 2\n1 4\n-1e16 3\n");
    write_file("named.csv", "city,a,b\nx,,2.5\ny,inf,4\nz,inf,\n");
    write_file("ragged.txt", "1 2\n3 4\n5\n");
    write_file("none.csv", "a,b\n1,2\nNA,NA\n");
    assert_prints("plain.txt --axis 0", "1 9");
    assert_prints("- --axis 1 --op argmax <plain.txt", "0 1 1");
    assert_prints("named.csv --axis 0 --skip-missing", "inf 6.5");
    assert_prints("named.csv --axis 0 --skip-missing --op argmin", "1 0");
    assert_prints("named.csv --axis 1 --skip-missing --op min", "2.5 4 inf");
    assert_refused(shell("syncfold reduce ragged.txt --axis 1"), "line 3");
    assert_refused(shell("syncfold reduce none.csv --axis 0"), "line 3");
    assert_refused(shell("syncfold reduce none.csv --axis 1 --op max --skip-missing"),
                   "row 1 has only missing values");
}

TEST_EACH("harness", a_row_of_empty_cells_keeps_its_place, 4) {
    static const char *const tables[] = {
        "a,b\n1,2\n,\n5,6\n,\n,\n", "a\tb\r\n1\t2\r\n\t\r\n# note\r\n5\t6\r\n",
        "a|b\n1|2\n|\n#x|y\n5|6\n|\n", "a;b\n1;2\n\"\";\"\"\n5;6\n;\na;b\n"};
    write_file("t.csv", tables[_i]);
    write_file("o.txt", "0 2 3");
    assert_prints("t.csv --axis 1 --skip-missing", "3 0 11");
    assert_prints("t.csv --column a --op argmax --skip-missing", "2");
    assert_prints("t.csv --column a --segments o.txt --skip-missing", "1 5");
    assert_prints("t.csv --column a", "6");
    assert_refused(shell("syncfold reduce t.csv --axis 1"), "line 3: an empty cell");
}

TEST("harness", an_empty_row_counts_at_the_top_of_the_data_but_not_around_them) {
    write_file("first.csv", ",\na,b\n,\n1,2\n");
    write_file("bare.csv", ",\n1.5,2.0\n3.0,4.0\n");
    write_file("total.csv", "x,a,b\np,1,2\nq,3,4\n,,\nTotal,4,6\n");
    assert_prints("first.csv --axis 1 --skip-missing", "0 3");
    assert_prints("bare.csv --axis 1 --skip-missing", "0 3.5 7");
    assert_prints("total.csv --axis 1", "3 7");
}

TEST("harness", offsets_are_a_list_in_which_every_cell_counts) {
    static const char *const good[] = {"0 1 2\n4 6\n", "0, 1, 2,\n4, 6\n", "0,1,2,4,6\n",
                                       "start\n0\n1\n2\n4\n6\n", ",at\n0,0\n1,1\n2,2\n3,4\n4,6\n"};
    static const char *const bad[][2] = {{"0 2 4x 6", "'4x' is not a number"},
                                         {"0,2,4x,6", "'4x' is not a number"},
                                         {"0 2 NA 6", "'NA' marks a missing value"},
                                         {"0,2,,6", "an empty cell"},
                                         {"start,end\n0,2\n2,6\n", "one list"}};
    write_file("x.txt", "1 2 3 4 5 6");
    for (size_t i = 0; i < SF_COUNT(good); i++) {
        write_file("o.txt", good[i]);
        assert_prints("x.txt --segments o.txt", "1 2 7 11");
    }
    for (size_t i = 0; i < SF_COUNT(bad); i++) {
        write_file("o.txt", bad[i][0]);
        assert_refused(shell("syncfold reduce x.txt --segments o.txt"), bad[i][1]);
    }
    write_file("o.txt", "0 1 2\n3 4 6\n");
    assert_prints("x.txt --segments o.txt", "1 2 3 4 11");
    outcome result = shell("seq -s ' ' 0 70000 >o.txt && seq 70000 >x.txt && "
                           "syncfold reduce x.txt --segments o.txt | cmp - x.txt");
    assert_exit(result, 0);
    assert_refused(shell("echo 1 2 3x | syncfold reduce - --axis 1"), "'3x' is not a number");
}

TEST("harness", a_column_of_missing_values_keeps_its_place) {
    static const char *const tables[][2] = {{"a,b,c\n1,NA,3\n4,NA,6\n", "5 0 9"},
                                            {"1,,3,\n4,,6,\n", "5 0 9"},
                                            {"a,b,c\n1,3,\n4,6,\n", "5 9 0"},
                                            {"NA 1 3\nNA 4 6\n", "0 5 9"}};
    for (size_t i = 0; i < SF_COUNT(tables); i++) {
        write_file("t.csv", tables[i][0]);
        assert_prints("t.csv --axis 0 --skip-missing", tables[i][1]);
        assert_refused(shell("syncfold reduce t.csv --axis 0"), "marks a missing value");
    }
    assert_exit(shell("{ echo a,b; yes 1,NA | head -n 1100; echo 1,7; } >late.csv"), 0);
    assert_prints("late.csv --axis 0 --skip-missing", "1101 7");
}

TEST("harness", a_column_of_totals_does_not_slip_into_the_rows) {
    write_file("t.csv", "a,b,Total\n1,2,3\n4,5,9\n");
    assert_refused(shell("syncfold reduce t.csv --axis -1"), "column 'Total' may sum up");
    assert_prints("t.csv --axis 1 --column all", "6 18");
    assert_prints("t.csv --axis 0", "5 7 12");
}

TEST("harness", commas_that_may_mark_decimals_do_not_pass_for_columns) {
    write_file("t.csv", "1,5\n3,25\n");
    assert_refused(shell("syncfold reduce t.csv --axis 0"), "give --decimal point or");
    assert_prints("t.csv --axis 0 --decimal point", "4 30");
    assert_prints("t.csv --axis 0 --decimal comma", "4.75");
}

TEST_EACH("harness", fractions_in_one_column_do_not_round_another, 3) {
    static const char *const tables[] = {"a,b\n9007199254740993,2.5\n1,4\n",
                                         "a,b\n9007199254740993,4\n1,2.5\n",
                                         "a,b\n1,2.5\n9007199254740993,4\n"};
    write_file("t.csv", tables[_i]);
    assert_refused(shell("syncfold reduce t.csv --axis 0"), "--type f64");
    assert_prints("t.csv --axis 0 --column a", "9007199254740994");
    assert_prints("t.csv --axis 0 --type f64", "9007199254740992 6.5");
    write_file("t.csv", "a,b\n1,2.5\n9007199254740994,1e30\n");
    assert_prints("t.csv --axis 0 --op min", "1 2.5");
}

TEST("harness", an_overflow_on_the_way_does_not_pass_for_an_infinity) {
    write_file("t.txt", "1e308 1e308 inf 1 nan\n1e308 1e308 -inf inf 1\n-1e308 -inf 1 1 1\n");
    write_file("w.txt", "1 2 1 0 1\n1 2 1 -1e-320 1\n1 1 1 1 1\n");
    write_file("f.txt", "3e38 inf 1\n3e38 -inf inf\n-inf 1 1\n");
    assert_prints("t.txt --axis 0", "1e+308 -inf nan inf nan");
    assert_prints("t.txt w.txt --op dot --axis 0", "1e+308 -inf nan -inf nan");
    assert_prints("f.txt --axis 0 --type f32", "-inf nan inf");
}

TEST("harness", a_missing_value_leaves_the_sign_of_a_zero) {
    write_file("t.csv", "a,b,c\n-0.0,NA,0.0\nNA,NA,NA\n");
    write_file("ones.txt", "1 1 1\n1 1 1\n");
    assert_prints("t.csv --axis 0 --skip-missing", "-0 0 0");
    assert_prints("ones.txt t.csv --op dot --axis 0 --skip-missing --type f32", "-0 0 0");
}

TEST("harness", the_host_names_the_strategy_that_it_cannot_run) {
    outcome result = shell("echo 1 2 | syncfold reduce - --axis 1 --device host --variant warp");
    ck_assert_str_eq(result.out, "");
    assert_contains(result.err, "the variant warp is a kernel");
}

TEST("harness", a_row_that_is_too_wide_is_refused_as_such) {
    assert_exit(shell("for n in 65535 65536; do seq -s, $n >row; cat row row >$n.csv; done"), 0);
    assert_prints("65535.csv --axis 1 --op max", "65535 65535");
    assert_refused(shell("syncfold reduce 65536.csv --axis 1"), "rows too long");
}

TEST("harness", faults_in_offsets_name_their_line_and_leave_the_output) {
    static const char *const cases[][3] = {
        {"0\n3\n2\n", "sum", "o.txt, line 3: offset 2 falls from 3 to 2"},
        {"1\n3\n", "sum", "line 1: offset 0 is 1"},
        {"0\n-1\n", "sum", "line 2: offset 1 is -1"},
        {"0\n5\n", "sum", "line 2: offset 1 is 5, past the end of the 4 elements"},
        {"0\n1\n1\n", "argmin", "line 3: segment 1 is empty"},
        {"0\n2\n4\n", "sum", "the sum of segment 1 does not fit"},
        {"0 2\n2 4\n", "sum", "one list"},
        {"", "sum", "no offsets"}};
    write_file("x.txt", "1 2 9223372036854775807 1");
    write_file("out.txt", "kept");
    for (size_t i = 0; i < SF_COUNT(cases); i++) {
        write_file("o.txt", cases[i][0]);
        assert_refused(
            shell("syncfold reduce x.txt --segments o.txt --op %s --out out.txt", cases[i][1]),
            cases[i][2]);
    }
    ck_assert_str_eq(file_text("out.txt"), "kept");
    write_file("o.txt", "0,0,2,3");
    assert_prints("x.txt --segments o.txt", "0 3 9223372036854775807");
    assert_contains(shell("syncfold reduce x.txt --segments o.txt").err, "last 1 of 4");
    assert_prints("--generate iota --size 3 --type f32 --segments o.txt --variant warp", "0 1 2");
    assert_refused(shell("syncfold reduce x.txt --segments o.txt --axis 0"), "either");
    assert_refused(shell("syncfold reduce x.txt --segments o.txt --json"), "--json");
    assert_refused(shell("syncfold reduce x.txt --out y"), "--out goes with");
}

TEST("harness", integers_that_turn_into_floats_after_a_batch_are_summed_as_floats) {
    write_file("o.txt", "0 2 2200003");
    outcome result = shell("{ echo 9223372036854775807; yes 1 | head -n 2200001; echo 0.5; } | "
                           "syncfold reduce - --segments o.txt");
    assert_exit(result, 0);
    ck_assert_str_eq(result.out, "9.223372036854776e+18\n2200000.5\n");
}

// Whole blocks, blocks that wait for the next batch, and blocks that outgrow the window.
TEST_EACH("harness", a_stream_gives_the_results_of_the_whole_input, 8) {
    enum { COUNT = 3000000, BATCH = 400001 };
    static const uint64_t offsets[] = {0, 5, BATCH, 500000, 2400006, 2999990};
    static const sf_segment_layout layouts[] = {{COUNT, 5, true, 0, 1},
                                                {COUNT, 6, false, COUNT / 6, 3},
                                                {COUNT, 4, false, COUNT / 4, 4},
                                                {COUNT, 30000, false, 100, 1}};
    const sf_operator *op = sf_operator_at(_i / 4 ? SF_ARGMIN : SF_SUM, SF_F32);
    g_autofree float *elements = allocate(COUNT, sizeof *elements);
    g_autofree int64_t *expected = allocate(30000, sizeof *expected);
    sf_generate_on_host(&(sf_recipe){SF_F32, SF_UNIFORM, _i, .count = COUNT}, elements);
    segment_stream stream = {op, layouts[_i % 4], .offsets = _i % 4 ? NULL : offsets};
    assert_ok(sf_device_open("host", &stream.host));
    sf_segment_job whole = {
        op, {elements, elements}, stream.layout, stream.offsets, .results = expected};
    assert_ok(sf_reduce_segments_on_host(stream.host, whole, &(uint64_t){0}));
    stream.layout.elements = 0;
    stream.layout.length = _i % 4 == 2 ? UNTIL_THE_END : stream.layout.length;
    stream.layout.segments = _i % 4 == 3 ? UNTIL_THE_END : stream.layout.segments;
    for (uint64_t done = 0; done < COUNT; done += BATCH)
        assert_ok(segment_stream_add(&stream, (const void *[]){elements + done, elements + done},
                                     sf_least(BATCH, COUNT - done), done + BATCH >= COUNT));
    ck_assert_uint_eq(stream.results.count, whole.layout.segments);
    ck_assert_uint_lt(stream.window_room, 2 * COUNT / 3);
    ck_assert(memcmp(stream.results.elements, expected,
                     stream.results.count * sf_segment_result_bytes(op)) == 0);
    segment_stream_release(&stream);
    sf_device_close(stream.host);
}

TEST("harness", the_check_of_segments_finds_a_wrong_result) {
    const int32_t elements[] = {1, 2, 3, 4};
    int64_t sums[] = {4, 6};
    sf_segment_job job = {
        sf_operator_at(SF_SUM, SF_I32), {elements, elements}, {4, 2, false, 2, 2}, .results = sums};
    ck_assert(segments_are_right(&job, 10));
    sums[1] = 7;
    ck_assert(!segments_are_right(&job, 10));
    assert_contains(sf_last_error(), "result 11 is 7");
}

TEST("harness", the_experiment_segments_checks_every_strategy_in_every_shape) {
    outcome result = shell("syncfold sweep segments --sizes 9000 --repeat 1 --out run");
    assert_exit(result, 0);
    json_t *rows = rows_of("run");
    ck_assert_uint_eq(json_array_size(rows), 30);
    for (size_t i = 0; i < json_array_size(rows); i++)
        ck_assert(field_is(json_array_get(rows, i), "status", "ok"));
    json_decref(rows);
}
