// `check` on the simulated GPU, with CUDA kernels of the kinds that people write, and with
// variants.
#include "sync/hazards.h"
#include "tests/harness/verdicts.h"
#include "tests/support/suite.h"

#include <glib.h>
#include <stdio.h>

#define CHECK "syncfold check sum.cu --device sim --group-size 64 "
#define OPENING                                                                                    \
    "__global__ void sum(const T *in, T *out, int n) { "                                           \
    "int me = threadIdx.x, at = blockIdx.x * blockDim.x + me;\n"

// Each is right as it stands, and so is the cure of the mistakes that are made in it below.
static const char tree[] = "__global__ void sum(const T *in, T *out, int n) {\n"
                           "int me = threadIdx.x, at = blockIdx.x * blockDim.x + me;\n"
                           "__shared__ T slots[GROUP_SIZE];\n"
                           "slots[me] = at < n ? in[at] : 0;\n"
                           "for (int step = blockDim.x / 2; step > 0; step /= 2) {\n"
                           "    __syncthreads();\n"
                           "    if (me < step) slots[me] += slots[me + step];\n"
                           "}\n"
                           "if (me == 0) out[blockIdx.x] = slots[0];\n"
                           "}\n";

static const char last_warp[] =
    "template <int step> __device__ void fold(volatile T *slots, int me) {\n"
    "    T other = slots[me + step];\n"
    "    __syncwarp();\n"
    "    slots[me] += other;\n"
    "    __syncwarp();\n"
    "    if constexpr (step > 1) fold<step / 2>(slots, me);\n"
    "}\n" OPENING "extern __shared__ T slots[];\n"
    "slots[me] = at < n ? in[at] : 0;\n"
    "__syncthreads();\n"
    "if (me < 32) fold<32>(slots, me);\n"
    "if (me == 0) out[blockIdx.x] = slots[0];\n"
    "}\n";

static const char shuffles[] =
    OPENING "__shared__ T total; if (me == 0) total = 0;\n"
            "__syncthreads();\n"
            "T own = at < n ? in[at] : 0;\n"
            "for (int distance = warpSize / 2; distance; distance /= 2)\n"
            "    own += __shfl_down_sync(0xffffffff, own, distance);\n"
            "if (me % warpSize == 0) atomicAdd_block(&total, own);\n"
            "__syncthreads();\n"
            "if (me == 0) out[blockIdx.x] = total;\n"
            "}\n";

static const char last_block[] =
    "__device__ unsigned done; __device__ T parts[1024];\n" OPENING "if (me > 0) return;\n"
    "T own = 0; for (int i = at; i < min(n, at + GROUP_SIZE); i++) own += in[i];\n"
    "parts[blockIdx.x] = own;\n"
    "__threadfence();\n"
    "bool is_last = atomicInc(&done, gridDim.x - 1) == gridDim.x - 1;\n"
    "own = 0; for (int i = 0; is_last && i < gridDim.x; i++) own += parts[i];\n"
    "out[blockIdx.x] = own;\n"
    "}\n";

static const char vectors[] =
    "extern \"C\" __global__ void sum(const float *__restrict__ in, float *out, size_t n) {\n"
    "int me = threadIdx.x, at = blockIdx.x * blockDim.x + me; "
    "__shared__ float total; if (me == 0) total = 0; __syncthreads();\n"
    "float own = at < n % 4 ? in[n - 1 - at] : 0;\n"
    "for (size_t i = at; i < n / 4; i += gridDim.x * blockDim.x) {\n"
    "    float4 four = reinterpret_cast<const float4 *>(in)[i];\n"
    "    own += four.x + four.y + four.z + four.w;\n"
    "}\n"
    "atomicAdd(&total, own); __syncthreads();\n"
    "if (me == 0) out[blockIdx.x] = total;\n"
    "}\n";

static const char votes[] =
    "__global__ void sum(const int *in, int *out, uint n) {\n"
    "int me = threadIdx.x, at = blockIdx.x * blockDim.x + me; "
    "__shared__ int total; if (me == 0) total = 0;\n"
    "int count = __syncthreads_count(at < n);\n"
    "unsigned mask = __ballot_sync(~0U, me < count);\n"
    "int own = me < count ? __reduce_add_sync(mask, __ldg(in + at)) : 0;\n"
    "if (__any_sync(~0U, own) && me % 32 == __ffs(mask) - 1) atomicAdd(&total, own);\n"
    "if (__syncthreads_or(me == 1) && me == 0) out[blockIdx.x] = total;\n"
    "}\n";

static const char tiles[] =
    "#include <cooperative_groups.h>\n"
    "#include <cooperative_groups/reduce.h>\n"
    "#include <cuda/atomic>\n"
    "#include <cuda/std/limits>\n"
    "namespace cg = cooperative_groups;\n"
    "static_assert(cuda::std::numeric_limits<int>::lowest() == -2147483647 - 1);\n"
    "static_assert(cuda::std::numeric_limits<float>::lowest() == -FLT_MAX);\n"
    "template <class Group> __device__ __noinline__ T fold(Group group, T own) {\n"
    "    return cg::reduce(group, own, cg::plus<T>());\n"
    "}\n" OPENING "__shared__ T total; cg::thread_block block = cg::this_thread_block();\n"
    "cg::invoke_one(block, [&] { total = 0; }); block.sync();\n"
    "cg::thread_block_tile<16, cg::thread_block> tile = cg::tiled_partition<16>(block);\n"
    "auto half = cg::binary_partition(tile, me % 3);\n"
    "T own = fold(half, at < n ? in[at] : 0);\n"
    "if (cg::exclusive_scan(half, 1) == 0)\n"
    "    cuda::atomic_ref<T, cuda::thread_scope_block>(total).fetch_add(own);\n"
    "cg::sync(block);\n"
    "if (block.thread_rank() == 0) out[block.group_index().x] = total;\n"
    "}\n";

static const char swaps[] =
    "#include <algorithm>\n#include <cmath>\n#include <cstring>\n#include <iostream>\n"
    "#include <assert.h>\n#include <float.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "#include <cuda_fp16.h>\n#include <cuda_runtime.h>\n"
    "using namespace std;\n" OPENING
    "__shared__ int total; if (me == 0) memset(&total, 0, sizeof total); __syncthreads();\n"
    "int old = total, believed;\n"
    "if (at < n) do { T own; memcpy(&own, in + at, sizeof own); believed = old;\n"
    "    old = atomicCAS(&total, old, __float_as_int(__int_as_float(old) + max(own, -FLT_MAX)));\n"
    "} while (old != believed);\n"
    "__syncthreads();\n"
    "if (me == 0) out[blockIdx.x] = __int_as_float(total);\n"
    "}\n";

// With one line replaced, unless that is 0.
static void write_kernel(const char *text, size_t line, const char *replacement) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    FILE *file = fopen("sum.cu", "w");
    for (size_t i = 0; lines[i]; i++)
        fprintf(file, "%s\n", i + 1 == line ? replacement : lines[i]);
    fclose(file);
}

static const char *const right_kernels[] = {tree,    last_warp, shuffles, last_block,
                                            vectors, votes,     tiles,    swaps};

TEST_EACH("harness", check_passes_right_cuda_kernels_on_sim, SF_COUNT(right_kernels)) {
    write_kernel(right_kernels[_i], 0, NULL);
    const json_t *verdict = verdict_of(shell(CHECK "--json"), "pass");
    ck_assert(json_is_true(json_object_get(verdict, "races_checked")));
    ck_assert_uint_gt(count_field(verdict, "runs"), 50);
}

// The finding of that kind at just these lines, in either order; NULL if there is none.
static const json_t *finding_at(const json_t *verdict, const char *kind, const size_t lines[2]) {
    size_t index;
    const json_t *found;
    json_array_foreach (json_object_get(verdict, "findings"), index, found) {
        const json_t *places = json_object_get(found, "places");
        size_t one = count_field(json_array_get(places, 0), "line");
        size_t other = count_field(json_array_get(places, 1), "line");
        if (field_is(found, "kind", kind) &&
            ((one == lines[0] && other == lines[1]) || (one == lines[1] && other == lines[0])))
            return found;
    }
    return NULL;
}

static const struct {
    const char *kernel;
    size_t line;
    const char *replacement;
    const char *verdict;
    const char *kind;
    size_t blamed_lines[2];
    const char *cure;
} mistakes[] = {
    {tree, 6, "", "wrong", "race", {4, 7}, "__syncthreads()"},
    {tree, 9, "if (me < 2) out[blockIdx.x] = slots[0];", "unsafe", "race", {7, 9}, "__syncwarp()"},
    {tree, 9, "if (me == 0) out[0] = slots[0];", "wrong", "race", {9}, "a slot of its own"},
    {tree,
     6,
     "if (me < 2 * step) __syncthreads();",
     "unsafe",
     "divergent-barrier",
     {6},
     "same barrier"},
    {tree, 4, "if (at < n) slots[me] = in[at];", "wrong", "uninitialized-read", {7}, "identity"},
    {tree, 4, "slots[me] = in[at];", "crash", "bad-access", {4}, "length"},
    {tree, 3, "__shared__ T slots[GROUP_SIZE - 1];", "crash", "bad-access", {4}, "slot for each"},
    {vectors,
     5,
     "float4 four = *(const float4 *)(in + i);",
     "crash",
     "bad-access",
     {5},
     "alignment"},
    {last_warp, 5, "", "wrong", "lock-step", {2, 4}, "why this idiom once worked"},
    {shuffles,
     6,
     "if (me % 32 < 16) own += __shfl_down_sync(~0U, own, distance);",
     "crash",
     "bad-mask",
     {6, 8},
     "same mask"},
    {shuffles,
     6,
     "own += __shfl_down_sync(0xffff, own, distance);",
     "crash",
     "bad-mask",
     {6},
     "__ballot_sync"},
    {shuffles,
     4,
     "if (at >= n) return; T own = in[at];",
     "wrong",
     "bad-mask",
     {6},
     "undefined value"},
    {last_block, 6, "", "unsafe", "missing-fence", {5, 8}, "__threadfence()"},
    {last_block,
     6,
     "__threadfence_block();",
     "unsafe",
     "missing-fence",
     {5, 8},
     "only for the threads of one block"},
    {last_block,
     7,
     "bool is_last = atomicInc_block(&done, gridDim.x - 1) == gridDim.x - 1;",
     "unsafe",
     "race",
     {7},
     "without _block"},
    {last_block,
     7,
     "unsigned turn = atomicAdd(&done, 1), end = turn - turn % gridDim.x + gridDim.x;"
     "if (gridDim.x > 8) { while (atomicAdd(&done, 0) < end) {} }"
     "bool is_last = turn + 1 == end; if (is_last && gridDim.x <= 8) atomicExch(&done, 0);",
     "timeout",
     "deadlock",
     {7},
     "only some blocks at once"},
    {swaps, 18, "", "wrong", "race", {16, 19}, "first guess"},
    {tree, 6, "__syncthread();", "compile-error", "compile-error", {6}, ""},
    {tree,
     6,
     "__shfl_down_sync(~0U, (long double)1, 1);",
     "compile-error",
     "compile-error",
     {6},
     ""},
};

TEST_EACH("harness", check_finds_each_mistake_in_cuda_at_its_lines, SF_COUNT(mistakes)) {
    write_kernel(mistakes[_i].kernel, mistakes[_i].line, mistakes[_i].replacement);
    outcome result = shell(CHECK "--json");
    const json_t *found = finding_at(verdict_of(result, mistakes[_i].verdict), mistakes[_i].kind,
                                     mistakes[_i].blamed_lines);
    ck_assert_msg(found, "no such finding in %.1500s", result.out);
    assert_contains(text_field(found, "explanation"), mistakes[_i].cure);
    ck_assert(!strstr(result.out, "Oclgrind") && !strstr(result.out, "crashed"));
}

TEST("harness", check_takes_sim_for_cuda_without_a_gpu_and_replays_its_schedule) {
    write_kernel(last_warp, 5, "");
    outcome result =
        shell("export CUDA_VISIBLE_DEVICES=; syncfold check sum.cu --group-size 64 >first;"
              "$(sed -n 's/^Replay: //p' first) >again; grep -h '  actual' first again | uniq -d");
    assert_contains(result.out, "actual");
    const char *text = file_text("first");
    assert_contains(text, "runs on sim");
    assert_contains(text, "of block 0");
    assert_contains(text, "     4 | slots[me] += other;");
}

TEST("harness", a_shuffle_from_an_idle_lane_is_no_fault_if_its_value_is_dropped) {
    write_kernel(
        votes, 5,
        "int own = me < count ? in[at] : 0; if (me < count) for (int step = 16; step; step /= 2) {"
        "int other = __shfl_down_sync(mask, own, step); if (me + step < count) own += other; }");
    verdict_of(shell(CHECK "--size 100 --json"), "pass");
}

TEST("harness", what_sim_lacks_is_no_verdict) {
    write_kernel(tree, 6, "thrust::plus<T> add;");
    assert_refused(shell(CHECK), "the simulated GPU lacks thrust");
    write_kernel(tree, 6, "unsigned lane; asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(lane));");
    assert_refused(shell(CHECK), "lacks inline PTX");
    write_kernel(tree, 6, "atomicCAS((unsigned short *)slots, 0, 1);");
    assert_refused(shell(CHECK), "lacks atomics of under 32 bits");
    write_kernel(tree, 6, "halfway = cube;");
    verdict_of(shell(CHECK "--json"), "compile-error");
}

TEST("harness", check_stops_an_endless_cuda_loop) {
    write_kernel(tree, 6, "while (n > 1) {} __syncthreads();");
    verdict_of(shell(CHECK "--size 1 --json"), "pass"); // and so it is compiled by now
    verdict_of(shell(CHECK "--size 2 --timeout 1 --json"), "timeout");
}

TEST("harness", check_takes_a_variant_unless_a_file_has_its_name) {
    const json_t *verdict = verdict_of(shell("syncfold check simd --json"), "pass");
    ck_assert_uint_eq(count_field(verdict, "group_size"), 32);
    verdict_of(shell("syncfold check wide+shuffle+last --type i64 --op max --json"), "pass");
    verdict = verdict_of(shell("syncfold check wyllie --size 1000 --json"), "pass");
    ck_assert_str_eq(text_field(verdict, "op"), "rank");
    assert_refused(shell("syncfold check wyllie --op max"), "is a ranking");
    assert_refused(shell("syncfold check simd --items 2"), "go with a file");
    assert_refused(shell("syncfold check simd --device host"), "checked on sim");
    assert_refused(shell("syncfold check serial"), "runs on the host");
    assert_refused(shell("syncfold check simdd"), "neither a file nor a variant");
    assert_refused(shell("touch simd; syncfold check simd"), "simd is empty");
}

static const struct {
    const char *name, *finding;
} hazards[] = {
    {"volatile-simd", "lock-step"},
    {"volatile-hybrid", "lock-step"},
    {"missing-barrier", "race"},
    {"divergent-barrier", "divergent-barrier"},
    {"odd-tree", NULL},
    {"unfenced-last", "missing-fence"},
    {"crowded-barrier", "deadlock"},
    {"unpaired-jump", "race"},
};

TEST_EACH("harness", check_fails_each_hazard_with_its_finding, SF_COUNT(hazards)) {
    ck_assert_ptr_null(sf_hazard_at(SF_COUNT(hazards)));
    outcome result = shell("syncfold check " SF_UNSAFE "%s --size 2000", hazards[_i].name);
    assert_exit(result, 1);
    if (!hazards[_i].finding)
        return;
    write_file("said", result.out);
    result = shell("grep -A1 '^kernels/templates/.*: %s: ' said | grep ' | .*[;{]'",
                   hazards[_i].finding);
    assert_exit(result, 0);
}

// A right sum by the first thread of each block, after a passage that is on line 3.
#define BEFORE_A_SUM(passage)                                                                      \
    "struct pair { int one, other; }; __device__ int early[8], late[8] = {1}, lock, done, "        \
    "parts[64][64]; __device__ pair pairs[64];"                                                    \
    "__device__ pair turn(pair own) { while (own.one > 9) own.one /= 3 + own.other; "              \
    "return {own.other, own.one}; }\n" OPENING passage "\n"                                        \
    "T own = 0; for (int i = at; !me && i < min(n, at + GROUP_SIZE); i++) own += in[i];\n"         \
    "if (me == 0) out[blockIdx.x] = own; }\n"
#define LAST_BLOCK_READS(threads)                                                                  \
    "if (me == 0 && atomicInc((unsigned *)&done, gridDim.x - 1) == gridDim.x - 1) "                \
    "for (int i = 0; i < gridDim.x * " #threads "; i++) "                                          \
    "assert(parts[i / " #threads "][i % " #threads "] >= 0);"
#define ALL_WRITE "parts[blockIdx.x][me] = 1;"

static const struct {
    const char *kernel, *verdict, *kind;
} passages[] = {
    {BEFORE_A_SUM("pairs[me] = turn(pairs[me]);"), "unsafe", "race"},
    {BEFORE_A_SUM("if (at == 0) done = early[7 + (n > 0)] + late[n % 2];"), "crash", "bad-access"},
    {BEFORE_A_SUM("if (at == 0) early[n % 2] = late[7 + (n > 0)]++;"), "crash", "bad-access"},
    {BEFORE_A_SUM("__shared__ volatile int steps[64]; steps[me] = 0;"
                  "while (steps[me] < 300) { steps[me] = steps[me] + 1; __syncthreads(); }"),
     "pass", NULL},
    {BEFORE_A_SUM(
         "__shared__ volatile int flags[64]; flags[me] = 0; __syncthreads(); flags[me] = 1;"
         "for (int i = 0, seen = 0; seen < 8; i++) seen = flags[i % 8] ? seen + 1 : 0;"),
     "unsafe", "lock-step"},
    {BEFORE_A_SUM("if (me % 32 > 20) return; int alike; __match_all_sync(~0U, 1, &alike);"
                  "assert(alike);"),
     "pass", NULL},
    {BEFORE_A_SUM(ALL_WRITE "if (me < 8) __syncwarp(0xff); if (me < 2) __syncwarp(3);"
                            "if (me == 0) __threadfence();" LAST_BLOCK_READS(8)),
     "pass", NULL},
    {BEFORE_A_SUM(ALL_WRITE "__syncwarp(); if (me % 32 == 5) __threadfence();"
                            "__syncthreads();" LAST_BLOCK_READS(64)),
     "pass", NULL},
    {BEFORE_A_SUM(ALL_WRITE "__threadfence(); __syncwarp();" LAST_BLOCK_READS(32)), "pass", NULL},
    // The first warp is slow, but nothing makes it wait for the second.
    {BEFORE_A_SUM(
         ALL_WRITE
         "__threadfence(); __syncwarp();"
         "for (int i = 0; !me && i < 9000; i++) atomicAdd(&lock, 1);" LAST_BLOCK_READS(64)),
     "unsafe", "missing-fence"},
    {"#include <algorithm>\n" BEFORE_A_SUM("if (at < 2) std::copy_n(parts[1], n / 99, parts[0]);"),
     "unsafe", "race"},
    {BEFORE_A_SUM(
         "if (at == 0) { assert(done < 9); cuda::atomic_ref<int>(done).load(); }"
         "for (int i = 0; at == 40 && i < 9000; i++) atomicAdd(i < 8999 ? &lock : &done, 1);"),
     "unsafe", "race"},
    {BEFORE_A_SUM(
         "if (at == 0) atomicExch(&lock, __activemask()); while (!atomicAdd(&lock, 0)) {}"),
     "pass", NULL},
    // The only thread that can end the spin is seldom drawn.
    {BEFORE_A_SUM("if (at == 63) { for (int i = 0; i < 50; i++) atomicAdd(&done, 1);"
                  "atomicExch(&lock, 1); } while (me % 62 == 0 && !atomicAdd(&lock, 0)) {}"),
     "pass", NULL},
};

TEST_EACH("harness", check_judges_each_cuda_passage, SF_COUNT(passages)) {
    write_kernel(passages[_i].kernel, 0, NULL);
    const json_t *verdict = verdict_of(shell(CHECK "--size 512 --json"), passages[_i].verdict);
    const json_t *first = json_array_get(json_object_get(verdict, "findings"), 0);
    ck_assert(!passages[_i].kind || field_is(first, "kind", passages[_i].kind));
}

TEST_EACH("harness", an_idle_lane_spoils_a_minimum_and_a_maximum, 4) {
    write_kernel(OPENING "if (at >= n) return; T own = in[at];\n"
                         "for (int step = 16; step; step /= 2)\n"
                         "    own = PICK(own, __shfl_down_sync(~0U, own, step));\n"
                         "if (me == 0) out[blockIdx.x] = own; }\n",
                 0, NULL);
    const char *name = _i % 2 ? "min" : "max";
    verdict_of(shell("sed -i s/PICK/%s/ sum.cu; syncfold check sum.cu --device sim --group-size 32 "
                     "--op %s --type %s --json",
                     name, name, _i / 2 ? "f32" : "i64"),
               "wrong");
}
