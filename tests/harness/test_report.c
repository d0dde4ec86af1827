#include "harness/support.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <unistd.h>

// The times are made up, to have known ratios. `variant` is JSON text.
static void add_row(const char *variant, const char *device, int n, int low_ns, int high_ns) {
    FILE *rows = fopen("rows.jsonl", "a");
    fprintf(rows,
            "{\"experiment\":\"sync\",\"variant\":\"%s\",\"device\":\"%s\",\"op\":\"sum\",\"type\":"
            "\"f64\",\"n\":%d,\"timing\":\"resident\",\"cache\":\"warm\",\"params\":{},",
            variant, device, n);
    int middle = (low_ns + high_ns) / 2;
    if (low_ns)
        fprintf(rows,
                "\"status\":\"ok\",\"ran\":{\"passes\":3},\"median_ns\":%d,\"samples_ns\":[%d,%d,%"
                "d,%d,%d,%d]}\n",
                middle, low_ns, middle, middle, middle, middle, high_ns);
    else
        fputs("\"status\":\"wrong\",\"reason\":\"got 1, expected 2\"}\n", rows);
    fclose(rows);
    write_file("run.json", "{\"format\": 1, \"finished\": true}");
}

TEST("harness", the_report_ranks_ties_and_relates_to_the_roof) {
    add_row("fast", "opencl:0", 1024, 1900, 2100);
    add_row("slow", "opencl:0", 1024, 3900, 4100);
    add_row("faulty", "opencl:0", 1024, 0, 0);
    add_row("roof", "host", 1024, 1000, 1000);
    add_row("fast", "opencl:0", 2048, 3000, 5000);
    add_row("slow", "opencl:0", 2048, 4900, 5100);
    outcome result = shell("syncfold report .");
    assert_exit(result, 0);
    assert_contains(result.out, "1K 2.00 us* 4.00 us   wrong  1.00 us");
    assert_contains(result.out, "2K 4.00 us= 5.00 us=");
    assert_contains(file_text("report.csv"), "sync,fast,opencl:0,sum,f64,resident,warm,{},1024,ok,"
                                             "2000,1900,2100,6,4.096,,50.00,fastest,3,");
    assert_contains(file_text("report.csv"), "1024,wrong,,,,,,,,,,,,,,,\"got 1, expected 2\"");
    assert_contains(file_text("report.md"), "| 1K | **2.00 us** | 4.00 us | wrong |");
    assert_contains(file_text("report.md"), "| 1K | 50 | 25 |  | 100 |");
    assert_contains(file_text("report.md"), "faulty at 1K, wrong: got 1, expected 2");

    result = shell("mkdir first; cp report.* *.svg first; syncfold report . && "
                   "for file in first/*; do cmp $file ${file#first/} || exit 1; done");
    assert_exit(result, 0);
}

TEST("harness", a_gpu_is_held_to_its_own_roof) {
    add_row("auto", "cuda:0", 1024, 200, 200);
    add_row("threads", "host", 1024, 4000, 4000);
    add_row("roof", "host", 1024, 1000, 1000);
    add_row("roof", "cuda:0", 1024, 100, 100);
    outcome result = shell("syncfold report .");
    assert_contains(result.out, "roof@host");
    assert_contains(file_text("report.md"), "| 1K | 50 | 25 | 100 | 100 |");
}

TEST("harness", a_name_in_a_run_stays_text) {
    add_row("=a|<b>'`touch one`\\\"`touch two`\\n!touch three", "host", 1024, 10, 10);
    outcome result = shell("syncfold report .");
    assert_exit(result, 0);
    ck_assert(access("one", F_OK) && access("two", F_OK) && access("three", F_OK));
    assert_contains(file_text("report.md"), "=a\\|\\<b\\>");
    assert_contains(file_text("report.csv"), "sync,\"'=a|<b>");
    assert_contains(file_text("sync-sum-f64-resident-warm.svg"), "=a|&lt;b>'`touch one`");
}

TEST("harness", without_gnuplot_the_tables_are_still_written) {
    add_row("auto", "host", 1024, 10, 10);
    outcome result = shell("PATH=$PROGRAMS syncfold report .");
    assert_exit(result, 0);
    assert_contains(result.err, "gnuplot");
    ck_assert(!strstr(file_text("report.md"), ".svg"));
}

TEST("harness", a_damaged_run_is_refused_with_the_place) {
    assert_refused(shell("syncfold report nowhere"), "nowhere/run.json");
    add_row("auto", "host", 1024, 10, 10);
    assert_refused(shell("echo '{\"n\": 1}' >>rows.jsonl; syncfold report ."),
                   "rows.jsonl, line 2");
    write_file("run.json", "{\"format\": 99}");
    assert_refused(shell("syncfold report ."), "newer syncfold");
}
