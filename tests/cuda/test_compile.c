// What the real NVRTC, ptxas and nvcc make of the templates. No GPU is needed.
#include "kernels/runtime/cuda/compiler.h"
#include "kernels/runtime/cuda/driver.h"
#include "kernels/runtime/cuda_typical.h"
#include "pointer_jump/jump.h"
#include "reduce/sums.h"
#include "sync/compose.h"
#include "sync/hazards.h"
#include "tests/support/bench.h"
#include "tests/support/pairings.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { ANY_DRIVER = 99000, NEWER_THAN_ANY = 9999 };

static sf_device_info newest_gpu(void) {
    sf_device_info device;
    assert_ok(sf_device_typical("cuda", &device));
    device.features |= SF_OPTIONAL_CUDA_FEATURES;
    return device;
}

static sf_nvrtc compiler_for(int architecture, bool makes_ptx) {
    sf_nvrtc compiler;
    assert_ok(sf_nvrtc_open(ANY_DRIVER, architecture, &compiler));
    compiler.makes_ptx = makes_ptx;
    return compiler;
}

// It lasts until the next call.
static const char *compiled(const sf_nvrtc *compiler, const char *name, const sf_operator *op) {
    static sf_image image;
    sf_device_info device = newest_gpu();
    char *source;
    free(image.bytes);
    assert_ok(sf_piece_plan_source(&device, op, &(sf_request){.name = name}, 0, &source));
    assert_ok(sf_nvrtc_compile(compiler, source, &image));
    free(source);
    return image.bytes;
}

static const char *ptx_of(const char *name, sf_type type) {
    sf_nvrtc compiler = compiler_for(90, true);
    return compiled(&compiler, name, operator_named("sum", type));
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void assert_cubin(const sf_nvrtc *compiler, const char *name, const sf_operator *op) {
    ck_assert_int_eq(strncmp(compiled(compiler, name, op), "\177ELF", 4), 0);
}

TEST_EACH("nvrtc", pairings_and_operators_compile_to_a_cubin, 3 * (is_full_run() ? 10 : 1)) {
    static const int architectures[] = {75, 90, NEWER_THAN_ANY};
    sf_nvrtc compiler = compiler_for(architectures[_i % 3], false);
    sf_device_info device = newest_gpu();
    // The architectures take turns: in a full run at the pairings, and else at the operators.
    for (size_t i = is_full_run() ? _i : 0; i < tested_pairing_count();
         i += is_full_run() ? 30 : 1) {
        pairing chosen = tested_pairing_at(&device, i);
        if (chosen.op)
            assert_cubin(&compiler, chosen.name, chosen.op);
        else
            assert_contains(sf_last_error(), "needs OpenCL's");
    }
    for (size_t i = is_full_run() ? 0 : _i; _i < 3 && i < operator_count();
         i += is_full_run() ? 1 : 3)
        assert_cubin(&compiler, "auto", operator_at(i));
}

TEST("nvrtc", every_hazard_compiles_to_a_cubin) {
    sf_nvrtc compiler = compiler_for(90, false);
    for (size_t i = 0; sf_hazard_at(i)->stage.name; i++)
        assert_cubin(&compiler, sf_hazard_at(i)->variant.name, operator_named("sum", SF_F64));
}

TEST_EACH("nvrtc", pointer_jumping_compiles_to_a_cubin, 3) {
    static const int architectures[] = {75, 90, NEWER_THAN_ANY};
    sf_nvrtc compiler = compiler_for(architectures[_i], false);
    sf_device_info device;
    assert_ok(sf_device_typical("cuda", &device));
    for (sf_jump_task task = SF_ROOTS; task <= SF_F64_SUBTREE_SUMS; task++) {
        if (sf_jump_sums_subtrees(task) && task != SF_SUBTREE_SIZES + (unsigned)_i % 3)
            continue;
        for (size_t i = 0; sf_task_variant_at(task, i); i++) {
            char *source;
            sf_image image;
            if (sf_jump_check(&device, task, sf_task_variant_at(task, i)->name) != SF_OK)
                continue;
            assert_ok(sf_jump_source(&device, task, sf_task_variant_at(task, i)->name, &source));
            assert_ok(sf_nvrtc_compile(&compiler, source, &image));
            free(source);
            free(image.bytes);
        }
    }
}

TEST("nvrtc", barriers_stand_only_where_claimed) {
    const char *ptx = ptx_of("simd", SF_F64);
    ck_assert_int_eq(occurrences(ptx, "bar.sync") + occurrences(ptx, "barrier."), 0);
    ck_assert_int_eq(occurrences(ptx, "bar.warp.sync"), 2 * 5); // in each of two kernels
    ptx = ptx_of("one+unrolled+recursive", SF_F64);
    ck_assert_int_eq(occurrences(ptx, "bar.sync"), 2 * 6);
    ptx = ptx_of("hybrid", SF_F64);
    ck_assert_int_eq(occurrences(ptx, "bar.sync"), 2 * 2); // one of them in the loop
    ck_assert_int_eq(occurrences(ptx, "bar.warp.sync"), 2 * 5);
    ptx = ptx_of("barrier", SF_F64);
    ck_assert_int_eq(occurrences(ptx, "bar.sync"), 2 * 2);
    ck_assert_int_eq(occurrences(ptx, "bar.warp.sync") + occurrences(ptx, "shfl"), 0);
}

// Returns what follows `part`.
static const char *after(const char *text, const char *part) {
    assert_contains(text, part);
    return strstr(text, part) + strlen(part);
}

#if CUDA_VERSION >= 12080 // as in the prelude
#define POLL "ld.relaxed.gpu"
#define TICKET "atom.add.acq_rel.gpu"
#else
#define POLL "ld.volatile.global"
#define TICKET "membar.gl", "atom.global.add", "membar.gl"
#endif

TEST_EACH("nvrtc", auto_is_one_kernel_with_wide_loads_shuffles_and_fences, SF_TYPE_COUNT) {
    const char *ptx = ptx_of("auto", _i);
    ck_assert_int_eq(occurrences(ptx, ".entry "), 1);
    ck_assert_int_ge(occurrences(ptx, "ld.global.nc.v4.u32"), 5);
    const sf_operator *sum = operator_named("sum", _i);
    const sf_operator *runs = sum->rounds ? &sf_guarded_form(sum)->op : sum;
    ck_assert_int_eq(occurrences(ptx, "shfl.sync.down"), 4 * 5 * runs->accumulator_bytes / 4);
    ck_assert_int_eq(occurrences(ptx, "atom."), 1);
    ck_assert_int_eq(occurrences(ptx, "fma."), 0);

    // The total is stored and ticketed; the others' are read after that and a barrier.
    const char *steps[] = {"st.global", TICKET, "bar.sync", "ld.volatile.global"};
    for (size_t i = 0; i < SF_COUNT(steps); i++)
        ptx = after(ptx, steps[i]);
}

static const struct {
    const char *variant;
    sf_type type;
    const char *instructions[11]; // in this order
} sequences[] = {
    {"one+butterfly+host", SF_F32, {"shfl.sync.bfly", "bar.sync", "shfl.sync.bfly"}},
    {"one+redux+host", SF_I32, {"redux.sync.add", "bar.sync", "redux.sync.add"}},
    {"one+atomic+atomic",
     SF_F64,
     {"bar.sync", "atom.shared.add.f64", "bar.sync", "atom.global.add.f64"}},
    {"one+cas+cas", SF_F32, {"bar.sync", "atom.shared.cas.b32", "bar.sync", "atom.global.cas.b32"}},
    {"one+leader+lock", SF_F32, {TICKET, POLL, "membar.gl", "st.global", TICKET}},
    {"one+leader+spin", SF_F32, {"st.global", TICKET, POLL, "membar.gl", "bar.sync"}},
    {"one+leader+cooperative", SF_F32, {"st.global", "atom.add.release.gpu", "ld.acquire.gpu"}},
    {"one+leader+cluster",
     SF_F32,
     {"barrier.cluster.arrive", "barrier.cluster.wait", "mapa", "barrier.cluster.wait"}},
};

TEST_EACH("nvrtc", a_stage_has_the_instructions_that_it_claims, SF_COUNT(sequences)) {
    const char *ptx = ptx_of(sequences[_i].variant, sequences[_i].type);
    for (const char *const *instruction = sequences[_i].instructions; *instruction; instruction++)
        ptx = after(ptx, *instruction);
}

// A fence or a warp sync changes no result on hardware that happens not to need it.
TEST("nvrtc", the_primitives_stay_inside_their_loops) {
    static const char *const expected[][2] = {{"barriers(", "bar.sync"},
                                              {"warp_syncs(", "bar.warp.sync"},
                                              {"shuffles(", "shfl.sync.bfly"},
                                              {"atomics(", "atom.global.add"},
                                              {"fences(", "membar.gl"}};
    sf_tool tool = {SF_I32,
                    256,
                    SF_FEATURE_DEVICE_FENCE,
                    {"probe/primitives.cl", "probe/warp_syncs.cl", "probe/shuffles.cl",
                     "common/waiting.cl", "common/grid_barrier.cl", "probe/fences.cl"},
                    .uses_warps = true};
    sf_device_info device = newest_gpu();
    sf_nvrtc compiler = compiler_for(90, true);
    char *source;
    sf_image image;
    assert_ok(sf_compose_tool(&device, &tool, &source));
    assert_ok(sf_nvrtc_compile(&compiler, source, &image));
    for (size_t i = 0; i < SF_COUNT(expected); i++) {
        // The first label is the loop's head, and the first branch after it goes back there.
        const char *body = after(after(image.bytes, expected[i][0]), ":\n");
        ck_assert_msg(after(body, expected[i][1]) < after(body, " bra "), "%s", expected[i][0]);
    }
    free(source);
    free(image.bytes);
}

static void assert_no_spills(int architecture, const sf_operator *op) {
    sf_nvrtc compiler = compiler_for(architecture, true);
    write_file("auto.ptx", compiled(&compiler, "auto", op));
    outcome result =
        shell("'" SF_BUILD_TOOLKIT "/bin/ptxas' -v -arch=sm_%d auto.ptx", compiler.architecture);
    assert_contains(result.err, " 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads");
}

// Of floats, sf_reduce and sf_dot run the bounded form. Unless the run is full, the architectures
// take turns.
TEST_EACH("nvrtc", auto_spills_nothing, SF_TYPE_COUNT *(is_full_run() ? 3 : 1)) {
    static const int architectures[] = {75, 90, NEWER_THAN_ANY};
    static const char *const names[] = {"sum", "dot", "argmin"};
    for (size_t i = 0; i < SF_COUNT(names); i++) {
        const sf_operator *op = operator_named(names[i], _i % SF_TYPE_COUNT);
        int architecture = architectures[(_i + i) % SF_COUNT(architectures)];
        assert_no_spills(architecture, op);
        if (op->rounds)
            assert_no_spills(architecture, &sf_bounded_form(op)->op);
    }
}

TEST("nvrtc", emitted_source_compiles_alone_under_nvcc) {
    outcome result = shell("for variant in simd auto one+redux+cluster one+atomic+cooperative; do "
                           "syncfold emit $variant --backend cuda --type i64 >k.cu "
                           "&& '" SF_BUILD_TOOLKIT
                           "/bin/nvcc' -Werror all-warnings -cubin k.cu || exit 1; done");
    assert_exit(result, 0);
}

// No NVIDIA compiler for OpenCL is at hand, so Clang's NVPTX target stands in for it.
TEST("nvrtc", the_inline_ptx_for_nvidias_opencl_assembles) {
    if (shell("command -v clang").code != 0) {
        skip_test("clang is not installed (make deps-dev)");
        return;
    }
    write_file("builtins.h",
               "#define get_local_id(axis) __nvvm_read_ptx_sreg_tid_x()\n"
               "#define get_group_id(axis) __nvvm_read_ptx_sreg_ctaid_x()\n"
               "#define get_num_groups(axis) __nvvm_read_ptx_sreg_nctaid_x()\n"
               "#define barrier(flags) __syncthreads()\n"
               "#define fabs(value) __builtin_fabs(value)\n"
               "#define atomic_add(counter, amount) __sync_fetch_and_add(counter, amount)\n");
    static const char *const expected[][3] = {
        {"simd", "bar.warp.sync", "bar.warp.sync"},
        {"auto", "shfl.sync.down.b32", "membar.gl"},
        {"one+butterfly+spin", "shfl.sync.bfly.b32", "ld.volatile"}};
    for (size_t i = 0; i < SF_COUNT(expected); i++) {
        outcome result = shell(
            "syncfold emit %s --lanes warp >k.cl && clang -O2 -S -cl-std=CL1.2 -include builtins.h "
            "-target nvptx64-nvidia-nvcl -march=sm_75 -Xclang -target-feature -Xclang +ptx63 k.cl "
            "-o k.ptx && "
            "'" SF_BUILD_TOOLKIT "/bin/ptxas' -arch=sm_75 k.ptx",
            expected[i][0]);
        assert_exit(result, 0);
        assert_contains(file_text("k.ptx"), expected[i][1]);
        assert_contains(file_text("k.ptx"), expected[i][2]);
    }
}

TEST("nvrtc", a_machine_with_no_driver_is_told_so) {
    if (shell("/sbin/ldconfig -p | grep -q libcuda.so.1 || command -v nvidia-smi").code == 0) {
        skip_as_expected("this machine has an NVIDIA driver");
        return;
    }
    outcome result = shell("syncfold reduce --generate ones --size 1 --device cuda --variant auto");
    assert_exit(result, 3);
    assert_contains(result.err, "no NVIDIA driver is installed");
}

// The stub exports every symbol of the real driver, so this also proves the names that we look up.
TEST("nvrtc", the_toolkits_stub_is_named_as_the_cause) {
    if (shell("stub=$(find '" SF_BUILD_TOOLKIT "'/lib*/ -path '*/stubs/libcuda.so' | head -n 1); "
              "test -n \"$stub\" && ln -s \"$stub\" libcuda.so.1")
            .code != 0) {
        skip_as_expected("this toolkit has no stub driver");
        return;
    }
    outcome result = shell("LD_LIBRARY_PATH=$PWD syncfold sweep --device cuda");
    assert_exit(result, 3);
    assert_contains(result.err, "the toolkit's stub");
}
