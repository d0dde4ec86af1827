#include "harness/base/support.h"
#include "harness/kernel/brief/brief.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <glib.h>

static const struct {
    const char *request;
    const char *parts[3];
} excerpts[] = {
    {"hybrid --backend cuda --type f32",
     {"__device__ float group_reduce(float mine", "__syncwarp(",
      "__global__ void reduce_elements"}},
    {"hybrid", {"barrier(CLK_LOCAL_MEM_FENCE);", "get_local_id(0)", "__kernel void"}},
    {"auto --backend cuda", {"__shfl_down_sync(", "__threadfence();", "Only in the whole source:"}},
    {"one+barrier+cooperative --backend cuda",
     {"this_grid().sync();", "GROUP_SIZE is ", "blockIdx.x"}},
    {"barrier --op argmin", {"group_reduce(", "accumulator_t", "slots[thread + active]"}},
    {"unsafe-volatile-hybrid --backend cuda",
     {"// UNSAFE", "volatile double *lanes", "threadIdx.x"}},
    {"exact --backend cuda", {"sum_elements(", "add_to_grid(", "__shared__"}},
    {"wyllie-grid --backend cuda", {"(jump_to_the_end)", "STEP(jump_once)", "__syncthreads();"}},
    {"random-mate", {"STEP(drop_out)", "STEP(jump_past)", "STEP(come_back)"}},
    {"sublists", {"take_walks(job_t job", "job.tags[walk.node] = walk.tag;", "spread_ranks"}},
};

TEST_EACH("harness", a_brief_kernel_fits_two_slides_and_makes_its_point, SF_COUNT(excerpts)) {
    outcome result = shell("syncfold emit %s --brief", excerpts[_i].request);
    assert_exit(result, 0);
    for (size_t i = 0; i < SF_COUNT(excerpts[_i].parts); i++)
        assert_contains(result.out, excerpts[_i].parts[i]);
    ck_assert_msg(!g_regex_match_simple("\\b(FUNCTION|LOCAL|GLOBAL|group_barrier|u32)\\b|#if|#line",
                                        result.out, 0, 0),
                  "the dialect shows: %.3000s", result.out);
    g_auto(GStrv) lines = g_strsplit(result.out, "\n", 0);
    ck_assert_uint_le(g_strv_length(lines) - 1, BRIEF_MOST_LINES);
    for (char **line = lines; *line; line++)
        ck_assert_uint_le(strlen(*line), BRIEF_MOST_COLUMNS);
}

// Its functions take other names, and follow the whole source, which has what they call.
TEST("harness", a_brief_kernels_functions_are_still_code) {
    if (shell("command -v clang").code != 0) {
        skip_test("clang is not installed (make deps-dev)");
        return;
    }
    outcome result =
        shell("for request in hybrid jump-hybrid wide+cas+cas 'step7 --op argmax' exact; do "
              "syncfold emit $request --brief | sed -E '/^typedef/,/^}/d; "
              "s/^([a-z_][^(]* )(\\w+\\()/\\1brief_\\2/' >part.cl && grep -q brief_ part.cl && "
              "syncfold emit $request | cat - part.cl | "
              "clang -x cl -cl-std=CL1.2 -target spir64 -fsyntax-only - || exit 1; done");
    assert_exit(result, 0);
}

TEST("harness", a_brief_kernel_names_the_tool_that_it_lacks) {
    outcome result =
        shell("own=$(command -v syncfold); PATH=/nowhere \"$own\" emit hybrid --brief");
    ck_assert_int_ne(result.code, 0);
    ck_assert_str_eq(result.out, "");
    assert_contains(result.err, "package cpp");
}
