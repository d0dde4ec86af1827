// Runs a grid: a few blocks at a time, in a seeded order, and each thread as a fiber. A thread runs
// alone until it synchronizes, and the next is drawn at random, so no two are ever in lock-step.
// Fewer blocks run at once than the occupancy allows, unless the launch promises more.
#include "tests/cuda/simulator/simulator.h"

#include <stdint.h>
#include <string.h>
#include <ucontext.h>

enum {
    STACK_BYTES = 64 << 10,
    SHARED_BYTES = 128 << 10, // of all kernels of a module
    MOST_FIBERS = MAX_CLUSTER * MAX_BLOCK,
    MOST_RESIDENT = MULTIPROCESSORS * MOST_BLOCKS_PER_MULTIPROCESSOR,
    TURNS_PER_SWITCH = 8,
};

typedef void *jump_point[5];

typedef struct {
    jump_point resume;
    bool started; // a fiber outlives its thread, and serves one of a later block
    unsigned shuffles;
    unsigned offered[2]; // by turns, so that a quick lane does not overwrite what a slow one needs
} fiber;

typedef struct {
    unsigned count;
    unsigned short threads[MAX_BLOCK];
} thread_list;

typedef struct {
    unsigned alive;
    thread_list waiting;
} barrier;

typedef struct {
    simulated_dim index;
    fiber *fibers;
    thread_list runnable;
    thread_list waiting_for_others; // at a barrier of the grid or cluster
    barrier whole;
    barrier warps[MAX_BLOCK / WARP];
    _Alignas(16) char shared_memory[SHARED_BYTES]; // while another block has its turn
} block;

simulated_machine the_machine;

static fiber fibers[MOST_FIBERS];
static char stacks[MOST_FIBERS][STACK_BYTES];
static block blocks[MOST_RESIDENT];
static unsigned resident;
static block *current;
static unsigned running; // a thread of the current block
static bool wants_switch;
static jump_point scheduler;
static CUfunction kernel;
static launch_shape launched;
static void **kernel_arguments;
static CUresult fault;
static uint64_t random_state;

static uint64_t random_below(uint64_t limit) {
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint64_t)((unsigned __int128)random_state * limit >> 64);
}

// The compiler's own jumps: swapcontext makes a system call, and ASan intercepts longjmp.
__attribute__((noinline, noreturn)) static void jump(jump_point target) {
    __builtin_longjmp(target, 1);
}

__attribute__((noinline)) static void suspend(void) {
    if (!__builtin_setjmp(current->fibers[running].resume))
        jump(scheduler);
}

static void join(thread_list *list) { list->threads[list->count++] = (unsigned short)running; }

static void wake(block *owner, thread_list *list) {
    memcpy(owner->runnable.threads + owner->runnable.count, list->threads,
           list->count * sizeof *list->threads);
    owner->runnable.count += list->count;
    list->count = 0;
}

// Threads that have exited are not waited for.
static void open_if_complete(barrier *gate) {
    if (gate->waiting.count == gate->alive)
        wake(current, &gate->waiting);
}

static void wait_at(barrier *gate) {
    join(&gate->waiting);
    open_if_complete(gate);
    suspend();
}

static void wait_for_block(void) { wait_at(&current->whole); }

static void wait_for_warp(unsigned mask) {
    if (mask != UINT32_MAX) // parts of a warp are not simulated
        fault = CUDA_ERROR_ILLEGAL_INSTRUCTION;
    wait_at(&current->warps[running / WARP]);
}

static void wait_for_resident(bool is_allowed) {
    fault = is_allowed ? fault : CUDA_ERROR_LAUNCH_FAILED;
    join(&current->waiting_for_others);
    bool complete = true;
    for (unsigned i = 0; i < resident && complete; i++)
        complete = blocks[i].waiting_for_others.count == blocks[i].whole.alive;
    for (unsigned i = 0; i < resident && complete; i++)
        wake(&blocks[i], &blocks[i].waiting_for_others);
    wants_switch = complete;
    suspend();
}

static void wait_for_grid(void) { wait_for_resident(launched.cooperative); }

static void wait_for_cluster(void) { wait_for_resident(launched.cluster_size); }

static void *in_cluster_member(const void *shared, unsigned member) {
    if (member >= launched.cluster_size || !blocks[member].whole.alive)
        fault = CUDA_ERROR_ILLEGAL_ADDRESS;
    else if (&blocks[member] != current)
        return blocks[member].shared_memory + ((char *)shared - kernel->shared_memory_bounds[0]);
    return (void *)shared;
}

static unsigned read_lane(unsigned mask, unsigned word, unsigned lane) {
    fiber *own = &current->fibers[running];
    unsigned turn = own->shuffles++;
    own->offered[turn % 2] = word;
    wait_for_warp(mask);
    const fiber *source = &current->fibers[running / WARP * WARP + lane];
    return source->shuffles > turn ? source->offered[turn % 2] : POISON_BYTE * 0x01010101U;
}

static void give_way(void) {
    join(&current->runnable);
    wants_switch = random_below(TURNS_PER_SWITCH) == 0;
    suspend();
}

static void misaligned(void) { fault = CUDA_ERROR_MISALIGNED_ADDRESS; }

static void serve_threads(void) {
    for (;;) {
        kernel->kernel->call(kernel_arguments);
        current->whole.alive--;
        current->warps[running / WARP].alive--;
        open_if_complete(&current->whole);
        open_if_complete(&current->warps[running / WARP]);
        suspend();
    }
}

static void start_fiber(fiber *own) {
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stacks[own - fibers], .ss_size = STACK_BYTES};
    makecontext(&context, serve_threads, 0);
    own->started = true;
    setcontext(&context);
}

static simulated_dim index_in(simulated_dim size, uint64_t flat) {
    return (simulated_dim){flat % size.x, flat / size.x % size.y, flat / size.x / size.y};
}

__attribute__((noinline)) static void run_one_thread(void) {
    thread_list *runnable = &current->runnable;
    unsigned chosen = (unsigned)random_below(runnable->count);
    running = runnable->threads[chosen];
    runnable->threads[chosen] = runnable->threads[--runnable->count];
    bool is_flat = launched.block.y * launched.block.z == 1;
    the_machine.thread =
        is_flat ? (simulated_dim){running, 0, 0} : index_in(launched.block, running);
    if (__builtin_setjmp(scheduler))
        return;
    if (!current->fibers[running].started)
        start_fiber(&current->fibers[running]);
    jump(current->fibers[running].resume);
}

static size_t shared_bytes(void) {
    return (size_t)(kernel->shared_memory_bounds[1] - kernel->shared_memory_bounds[0]);
}

// False if no block has a thread that can run.
static bool switch_block(void) {
    uint64_t first = random_below(resident);
    wants_switch = false;
    for (unsigned i = 0; i < resident; i++) {
        block *next = &blocks[(first + i) % resident];
        if (!next->runnable.count)
            continue;
        if (current && shared_bytes())
            memcpy(current->shared_memory, kernel->shared_memory_bounds[0], shared_bytes());
        if (shared_bytes())
            memcpy(kernel->shared_memory_bounds[0], next->shared_memory, shared_bytes());
        current = next;
        the_machine.block = next->index;
        return true;
    }
    return false;
}

static void start_block(unsigned slot, uint64_t position) {
    unsigned threads = launched.block.x * launched.block.y * launched.block.z;
    unsigned lanes = (threads + WARP - 1) / WARP * WARP;
    block *own = &blocks[slot];
    own->index = index_in(launched.grid, position);
    own->fibers = fibers + (size_t)slot * lanes;
    own->whole.alive = own->runnable.count = threads;
    own->whole.waiting.count = own->waiting_for_others.count = 0;
    for (unsigned warp = 0; warp * WARP < threads; warp++) {
        own->warps[warp].alive = threads - warp * WARP < WARP ? threads - warp * WARP : WARP;
        own->warps[warp].waiting.count = 0;
    }
    for (unsigned thread = 0; thread < lanes; thread++) {
        own->runnable.threads[thread] = (unsigned short)thread;
        own->fibers[thread].shuffles = 0;
    }
    memset(own->shared_memory, POISON_BYTE, shared_bytes());
}

static void run_resident(void) {
    current = NULL;
    while (fault == CUDA_SUCCESS && switch_block())
        while (current->runnable.count && !wants_switch && fault == CUDA_SUCCESS)
            run_one_thread();
    for (unsigned i = 0; i < resident; i++)
        if (blocks[i].whole.alive && fault == CUDA_SUCCESS) // they wait at different barriers
            fault = CUDA_ERROR_LAUNCH_FAILED;
    for (size_t i = 0; fault != CUDA_SUCCESS && i < MOST_FIBERS; i++)
        fibers[i].started = false;
}

CUresult run_grid(CUfunction function, launch_shape shape, void **arguments) {
    // A prime above any grid's size, so that stepping by it visits each cluster once.
    static const uint64_t STEP = UINT64_C(4294967311);
    the_machine = (simulated_machine){.block_size = shape.block,
                                      shape.grid,
                                      wait_for_block,
                                      wait_for_warp,
                                      read_lane,
                                      give_way,
                                      misaligned,
                                      wait_for_grid,
                                      wait_for_cluster,
                                      in_cluster_member};
    kernel = function;
    launched = shape;
    kernel_arguments = arguments;
    fault = shared_bytes() <= SHARED_BYTES ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED;
    random_state += (uint64_t)setting("SIMULATOR_SEED", 1);
    unsigned members = shape.cluster_size ? shape.cluster_size : 1;
    uint64_t clusters = (uint64_t)shape.grid.x * shape.grid.y * shape.grid.z / members;
    uint64_t at_once = shape.cooperative ? clusters : (shape.cluster_size ? 1 : MULTIPROCESSORS);
    uint64_t position = random_below(clusters);
    for (uint64_t done = 0; done < clusters && fault == CUDA_SUCCESS;) {
        for (resident = 0; done < clusters && resident < at_once * members; done++) {
            position = (position + STEP) % clusters;
            for (unsigned member = 0; member < members; member++)
                start_block(resident++, position * members + member);
        }
        run_resident();
    }
    return fault;
}
