#include "harness/experiments/tables/presentation.h"

enum { K = 1 << 10, M = 1 << 20, MILLION = 1000000 };

#define UP_TO_1M 32 * K, 128 * K, 256 * K, 512 * K, M
#define ABOVE_3M 4 * M - 4 * K, 4 * M, 32 * M, 128 * M, 255 * M
#define MULTIPLIES MILLION, 10 * MILLION, 100 * MILLION, 1000 * MILLION
#define CLASSIC "barrier simd hybrid"
#define ADVISED "block128+limit16384 block128+limit32768 block256+limit16384 block256+limit32768"

// The cells that a claim is about.
#define SUMS "Sums", "sum", "f64", "end-to-end"
#define LADDER "Ladder", "sum", "i32", "resident"
#define ARRAYS(op) "Companions", op, "f32", "resident"

// A magnitude from other hardware is allowed a factor of 2.
#define ROUGHLY(figure) ABOUT, .ratio = (figure), .factor = 2
#define BEATS(winner, loser, ...) loser, winner, ABOVE_ONE, .sizes = {__VA_ARGS__}
#define STEP_AT_4M(variant, rule)                                                                  \
    variant, variant, rule, .sizes = {4 * M}, .under_size = 4 * M - 4 * K
#define DOUBLES(variant) STEP_AT_4M(variant, ABOUT), .ratio = 2, .factor = 1.5
#define GAINS(step, before)                                                                        \
    LADDER, "Step " #step " beats step " #before,                                                  \
        .conditions = {{BEATS("step" #step, "step" #before, 4 * M)}}
#define PAYS_WHEN_LARGE(experiment, op, variant, small, large)                                     \
    ARRAYS(op), experiment ": the GPU loses when small, and wins when large",                      \
        .conditions = {{BEATS("serial", variant, small)}, {BEATS(variant, "serial", large)}}

static const claim sync_claims[] = {
    {SUMS, "HYBRID is the fastest GPU form at every size",
     .conditions = {{BEATS("hybrid", "barrier simd", UP_TO_1M, 2 * M, 3 * M, ABOVE_3M)}}},
    {SUMS, "SIMD beats BARRIER up to 2M",
     .conditions = {{BEATS("simd", "barrier", UP_TO_1M, 2 * M)}}},
    {SUMS, "The GPU beats the CPU only at 2M and 3M",
     .conditions = {{BEATS(CLASSIC, "serial", 2 * M, 3 * M)},
                    {"serial", CLASSIC, NOT_ABOVE_ONE, .sizes = {UP_TO_1M, ABOVE_3M}}}},
    {SUMS, "GPU time doubles from 4M-4K to 4M",
     .conditions = {{DOUBLES("barrier")}, {DOUBLES("simd")}, {DOUBLES("hybrid")}}},
    {0}};

static const claim jump_sum_claims[] = {
    {SUMS, "Pointer jumping is 4 times slower than the CPU",
     .conditions = {{"jump", "serial", ROUGHLY(4), .sizes = {16 * M}, .reported_ratio = 4}}},
    {0}};

static const claim allocator_claims[] = {
    {SUMS, "Our hypothesis: the allocator makes a step at 4M",
     .conditions = {{STEP_AT_4M("upload", AT_LEAST), .ratio = 1.5,
                     .parameter = {"malloc", "default"}},
                    {STEP_AT_4M("upload", AT_MOST), .ratio = 1.5,
                     .parameter = {"malloc", "no-mmap"}}}},
    {0}};

static const claim ladder_claims[] = {
    {GAINS(2, 1)},
    {GAINS(3, 2)},
    {GAINS(4, 3)},
    {GAINS(5, 4)},
    {GAINS(6, 5)},
    {GAINS(7, 6)},
    {LADDER, "The seven steps gain 30 times in all",
     .conditions = {{"step1", "step7", ROUGHLY(30), .sizes = {4 * M}}}},
    {0}};

// "Best" and "no gain" are taken as within 5%, and "decent" as within 25%.
static const claim launch_claims[] = {
    {ARRAYS("multiply"), "launch: a limit of 16384 or 32768, in blocks of 128 or 256, is best",
     .conditions = {{ADVISED, "block*", AT_MOST, .ratio = 1.05, .sizes = {MULTIPLIES}}}},
    {ARRAYS("multiply"), "launch: no limit, in blocks of 256, is decent",
     .conditions = {{"block256+unlimited", "block*", AT_MOST, .ratio = 1.25,
                     .sizes = {MULTIPLIES}}}},
    {0}};

static const claim duty_claims[] = {
    {ARRAYS("multiply"), "duty: no real gain over the advised launches",
     .conditions = {{ADVISED " block256+unlimited", "block*+items*", AT_MOST, .ratio = 1.05,
                     .sizes = {MULTIPLIES}}}},
    {0}};

static const claim dot_claims[] = {
    {"Companions", "dot", "f32", "end-to-end", "dot: the GPU is 4.7 times slower than the CPU",
     .conditions = {{"fused", "serial", ROUGHLY(4.7), .sizes = {10000}}}},
    {0}};

static const claim paths_claims[] = {
    {"Companions", "paths", "i32", "resident", "paths: the GPU is 3.7 times faster than the CPU",
     .conditions = {{"serial", "per-pivot", ROUGHLY(3.7), .sizes = {2000}}}},
    {0}};

static const claim sum_claims[] = {
    {PAYS_WHEN_LARGE("sum", "sum", "auto", 10, 10 * MILLION)},
    {ARRAYS("sum"), "sum: OpenCL on the CPU is 8 times slower than serial",
     .conditions = {{"auto", "serial", ROUGHLY(8), .sizes = {10 * MILLION}}}, .is_about_cpu = true},
    {0}};

static const claim julia_claims[] = {{ARRAYS("julia"),
                                      "julia: the GPU wins when small and when large",
                                      .conditions = {{BEATS("kernel", "serial", 4 * K, 16 * M)}}},
                                     {0}};

static const claim blackscholes_claims[] = {
    {PAYS_WHEN_LARGE("blackscholes", "put", "kernel", 10, 10 * MILLION)}, {0}};

// The source's histogram races, so a safe one stands in for it.
static const claim poincare_claims[] = {
    {PAYS_WHEN_LARGE("poincare", "histogram", "atomic", 1000, 1000 * MILLION)}, {0}};

static const claim pde_claims[] = {{PAYS_WHEN_LARGE("pde", "pde", "kernel", 10, 10 * MILLION)},
                                   {0}};

static const presentation presentations[] = {
    {"sync", .claims = sync_claims},
    {"jump-sum", .claims = jump_sum_claims},
    {"allocator", .has_no_winner = true, .claims = allocator_claims},
    {"strategies", .view = &stages_map_view},
    {"ladder", .view = &ladder_view, .claims = ladder_claims},
    {"primitives", .view = &primitives_view},
    {"accuracy", .view = &accuracy_view},
    {"hazards", .view = &hazards_view, .is_one_table = true, .has_no_winner = true},
    {"launch", .view = &launch_map_view, .claims = launch_claims},
    {"duty", .view = &launch_map_view, .claims = duty_claims},
    {"dot", .claims = dot_claims},
    {"paths", .claims = paths_claims},
    {"sum", .claims = sum_claims},
    {"julia", .claims = julia_claims},
    {"blackscholes", .claims = blackscholes_claims},
    {"poincare", .claims = poincare_claims},
    {"pde", .claims = pde_claims},
};

const presentation *presentation_at(size_t position) {
    return position < SF_COUNT(presentations) ? &presentations[position] : NULL;
}

const presentation *presentation_of(const char *experiment) {
    static const presentation plain;
    for (size_t i = 0; i < SF_COUNT(presentations); i++)
        if (text_is(presentations[i].experiment, experiment))
            return &presentations[i];
    return &plain;
}
