// Runs a grid: its blocks one after another in a seeded order, and each thread as a fiber. A thread
// runs alone until it synchronizes, and the next is drawn at random, so no two are ever in
// lock-step.
#include "tests/cuda/simulator/simulator.h"

#include <stdint.h>
#include <string.h>
#include <ucontext.h>

enum { STACK_BYTES = 64 << 10 };

typedef void *jump_point[5];

typedef struct {
    jump_point resume;
    bool started; // a fiber outlives its thread, and serves the same one of the next block
    simulated_dim index;
    unsigned shuffles;
    unsigned offered[2]; // by turns, so that a quick lane does not overwrite what a slow one needs
} fiber;

typedef struct {
    unsigned alive;
    unsigned waiting_count;
    unsigned short waiting[MAX_BLOCK];
} barrier;

simulated_machine the_machine;

static fiber fibers[MAX_BLOCK];
static char stacks[MAX_BLOCK][STACK_BYTES];
static unsigned short runnable[MAX_BLOCK];
static unsigned runnable_count;
static unsigned running;
static barrier block_barrier;
static barrier warp_barriers[MAX_BLOCK / WARP];
static jump_point scheduler;
static const simulated_kernel *kernel;
static void **kernel_arguments;
static CUresult fault;
static uint64_t random_state;

static uint64_t random_below(uint64_t limit) {
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (random_state >> 32) % limit;
}

// The compiler's own jumps: swapcontext makes a system call, and ASan intercepts longjmp.
__attribute__((noinline, noreturn)) static void jump(jump_point target) {
    __builtin_longjmp(target, 1);
}

__attribute__((noinline)) static void suspend(void) {
    if (!__builtin_setjmp(fibers[running].resume))
        jump(scheduler);
}

// Threads that have exited are not waited for.
static void open_if_complete(barrier *gate) {
    if (gate->waiting_count == gate->alive) {
        memcpy(runnable + runnable_count, gate->waiting, gate->waiting_count * sizeof *runnable);
        runnable_count += gate->waiting_count;
        gate->waiting_count = 0;
    }
}

static void wait_at(barrier *gate) {
    gate->waiting[gate->waiting_count++] = (unsigned short)running;
    open_if_complete(gate);
    suspend();
}

static void wait_for_block(void) { wait_at(&block_barrier); }

static void wait_for_warp(unsigned mask) {
    if (mask != UINT32_MAX) // parts of a warp are not simulated
        fault = CUDA_ERROR_ILLEGAL_INSTRUCTION;
    wait_at(&warp_barriers[running / WARP]);
}

static unsigned shuffle_down(unsigned mask, unsigned word, unsigned distance) {
    unsigned turn = fibers[running].shuffles++;
    fibers[running].offered[turn % 2] = word;
    wait_for_warp(mask);
    if (running % WARP + distance >= WARP)
        return word;
    const fiber *source = &fibers[running + distance];
    return source->shuffles > turn ? source->offered[turn % 2] : POISON_BYTE * 0x01010101U;
}

static void give_way(void) {
    runnable[runnable_count++] = (unsigned short)running;
    suspend();
}

static void misaligned(void) { fault = CUDA_ERROR_MISALIGNED_ADDRESS; }

static void serve_threads(void) {
    for (;;) {
        kernel->call(kernel_arguments);
        block_barrier.alive--;
        warp_barriers[running / WARP].alive--;
        open_if_complete(&block_barrier);
        open_if_complete(&warp_barriers[running / WARP]);
        suspend();
    }
}

static void start_fiber(void) {
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[running], .ss_size = STACK_BYTES};
    makecontext(&context, serve_threads, 0);
    fibers[running].started = true;
    setcontext(&context);
}

__attribute__((noinline)) static void run_one_thread(void) {
    unsigned chosen = (unsigned)random_below(runnable_count);
    running = runnable[chosen];
    runnable[chosen] = runnable[--runnable_count];
    the_machine.thread = fibers[running].index;
    if (__builtin_setjmp(scheduler))
        return;
    if (!fibers[running].started)
        start_fiber();
    jump(fibers[running].resume);
}

static simulated_dim index_in(simulated_dim size, uint64_t flat) {
    return (simulated_dim){flat % size.x, flat / size.x % size.y, flat / size.x / size.y};
}

static void run_block(unsigned threads) {
    block_barrier.alive = runnable_count = threads;
    block_barrier.waiting_count = 0;
    for (unsigned warp = 0; warp * WARP < threads; warp++) {
        warp_barriers[warp].alive = threads - warp * WARP < WARP ? threads - warp * WARP : WARP;
        warp_barriers[warp].waiting_count = 0;
    }
    for (unsigned thread = 0; thread < (threads + WARP - 1) / WARP * WARP; thread++) {
        runnable[thread] = (unsigned short)thread;
        fibers[thread].shuffles = 0;
        fibers[thread].index = index_in(the_machine.block_size, thread);
    }
    while (runnable_count && fault == CUDA_SUCCESS)
        run_one_thread();
    if (block_barrier.alive &&
        fault == CUDA_SUCCESS) // they wait for each other at different barriers
        fault = CUDA_ERROR_LAUNCH_FAILED;
    for (unsigned thread = 0; fault != CUDA_SUCCESS && thread < threads; thread++)
        fibers[thread].started = false;
}

CUresult run_grid(CUfunction function, simulated_dim grid, simulated_dim block, void **arguments) {
    // A prime above any grid's size, so that stepping by it visits each block once.
    static const uint64_t BLOCK_STEP = UINT64_C(4294967311);
    the_machine = (simulated_machine){.block_size = block,
                                      grid,
                                      wait_for_block,
                                      wait_for_warp,
                                      shuffle_down,
                                      give_way,
                                      misaligned};
    kernel = function->kernel;
    kernel_arguments = arguments;
    fault = CUDA_SUCCESS;
    random_state += (uint64_t)setting("SIMULATOR_SEED", 1);
    uint64_t blocks = (uint64_t)grid.x * grid.y * grid.z;
    uint64_t position = random_below(blocks);
    char *const *shared = function->shared_memory_bounds;
    for (uint64_t done = 0; done < blocks && fault == CUDA_SUCCESS; done++) {
        position = (position + BLOCK_STEP) % blocks;
        the_machine.block = index_in(grid, position);
        if (shared[0])
            memset(shared[0], POISON_BYTE, (size_t)(shared[1] - shared[0]));
        run_block(block.x * block.y * block.z);
    }
    return fault;
}
