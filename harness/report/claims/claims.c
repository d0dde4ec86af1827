#include "harness/report/claims/claims.h"

#include "kernels/runtime/status.h"

enum { K = 1 << 10, M = 1 << 20, MILLION = 1000000 };

#define UP_TO_1M 32 * K, 128 * K, 256 * K, 512 * K, M
#define ABOVE_3M 4 * M - 4 * K, 4 * M, 32 * M, 128 * M, 255 * M
#define MULTIPLIES MILLION, 10 * MILLION, 100 * MILLION, 1000 * MILLION
#define CLASSIC "barrier simd hybrid"
#define ADVISED "block128+limit16384 block128+limit32768 block256+limit16384 block256+limit32768"

// The cells that a claim is about.
#define SUMS(experiment) "Sums", experiment, "sum", "f64", "end-to-end"
#define LADDER "Ladder", "ladder", "sum", "i32", "resident"
#define ARRAYS(experiment, op) "Companions", experiment, op, "f32", "resident"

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
    ARRAYS(experiment, op), experiment ": the GPU loses when small, and wins when large",          \
        .conditions = {{BEATS("serial", variant, small)}, {BEATS(variant, "serial", large)}}

// "Best" and "no gain" are taken as within 5%, and "decent" as within 25%.
static const claim claims[] = {
    {SUMS("sync"), "HYBRID is the fastest GPU form at every size",
     .conditions = {{BEATS("hybrid", "barrier simd", UP_TO_1M, 2 * M, 3 * M, ABOVE_3M)}}},
    {SUMS("sync"), "SIMD beats BARRIER up to 2M",
     .conditions = {{BEATS("simd", "barrier", UP_TO_1M, 2 * M)}}},
    {SUMS("sync"), "The GPU beats the CPU only at 2M and 3M",
     .conditions = {{BEATS(CLASSIC, "serial", 2 * M, 3 * M)},
                    {"serial", CLASSIC, NOT_ABOVE_ONE, .sizes = {UP_TO_1M, ABOVE_3M}}}},
    {SUMS("sync"), "GPU time doubles from 4M-4K to 4M",
     .conditions = {{DOUBLES("barrier")}, {DOUBLES("simd")}, {DOUBLES("hybrid")}}},
    {SUMS("jump-sum"), "Pointer jumping is 4 times slower than the CPU",
     .conditions = {{"jump", "serial", ROUGHLY(4), .sizes = {16 * M}, .reported_ratio = 4}}},
    {SUMS("allocator"), "Our hypothesis: the allocator makes a step at 4M",
     .conditions = {{STEP_AT_4M("upload", AT_LEAST), .ratio = 1.5,
                     .params = "{\"malloc\":\"default\"}"},
                    {STEP_AT_4M("upload", AT_MOST), .ratio = 1.5,
                     .params = "{\"malloc\":\"no-mmap\"}"}}},

    {GAINS(2, 1)},
    {GAINS(3, 2)},
    {GAINS(4, 3)},
    {GAINS(5, 4)},
    {GAINS(6, 5)},
    {GAINS(7, 6)},
    {LADDER, "The seven steps gain 30 times in all",
     .conditions = {{"step1", "step7", ROUGHLY(30), .sizes = {4 * M}}}},

    {ARRAYS("launch", "multiply"),
     "launch: a limit of 16384 or 32768, in blocks of 128 or 256, is best",
     .conditions = {{ADVISED, "block*", AT_MOST, .ratio = 1.05, .sizes = {MULTIPLIES}}}},
    {ARRAYS("launch", "multiply"), "launch: no limit, in blocks of 256, is decent",
     .conditions = {{"block256+unlimited", "block*", AT_MOST, .ratio = 1.25,
                     .sizes = {MULTIPLIES}}}},
    {ARRAYS("duty", "multiply"), "duty: no real gain over the advised launches",
     .conditions = {{ADVISED " block256+unlimited", "block*+items*", AT_MOST, .ratio = 1.05,
                     .sizes = {MULTIPLIES}}}},
    {"Companions", "dot", "dot", "f32", "end-to-end",
     "dot: the GPU is 4.7 times slower than the CPU",
     .conditions = {{"fused", "serial", ROUGHLY(4.7), .sizes = {10000}}}},
    {"Companions", "paths", "paths", "i32", "resident",
     "paths: the GPU is 3.7 times faster than the CPU",
     .conditions = {{"serial", "per-pivot", ROUGHLY(3.7), .sizes = {2000}}}},
    {PAYS_WHEN_LARGE("sum", "sum", "auto", 10, 10 * MILLION)},
    {ARRAYS("sum", "sum"), "sum: OpenCL on the CPU is 8 times slower than serial",
     .conditions = {{"auto", "serial", ROUGHLY(8), .sizes = {10 * MILLION}}}, .is_about_cpu = true},
    {ARRAYS("julia", "julia"), "julia: the GPU wins when small and when large",
     .conditions = {{BEATS("kernel", "serial", 4 * K, 16 * M)}}},
    {PAYS_WHEN_LARGE("blackscholes", "put", "kernel", 10, 10 * MILLION)},
    // The source's histogram races, so a safe one stands in for it.
    {PAYS_WHEN_LARGE("poincare", "histogram", "atomic", 1000, 1000 * MILLION)},
    {PAYS_WHEN_LARGE("pde", "pde", "kernel", 10, 10 * MILLION)},
};

const claim *claim_at(size_t position) {
    return position < SF_COUNT(claims) ? &claims[position] : NULL;
}
