// What a kernel that was compiled for the simulated GPU and the machine that runs it agree on. It
// is read as C and as C++.
#ifndef SYNCFOLD_PORT
#define SYNCFOLD_PORT

// Each __shared__ variable lies at the start of a slot of its own, so that an overrun hits a gap.
enum { SYNCFOLD_SLOT_BYTES = 1 << 16, SYNCFOLD_SHARED_BYTES = 48 << 10 };

// What a thread asks for, and the operands that go with it.
typedef enum {
    SYNCFOLD_STEP,          // it is at the end of a round of a loop
    SYNCFOLD_READ,          // how: whether volatile. Address, bytes
    SYNCFOLD_WRITE,         // likewise
    SYNCFOLD_ATOMIC,        // how: a syncfold_atomic with its flags. Address, operand, expected
    SYNCFOLD_FENCE,         // how: SYNCFOLD_IN_BLOCK or 0
    SYNCFOLD_BLOCK_BARRIER, // A vote. Returns how many voted yes
    SYNCFOLD_CLUSTER_BARRIER,
    SYNCFOLD_GRID_BARRIER,
    SYNCFOLD_WARP_CALL,  // how: a syncfold_warp_call. Mask, value, source lane
    SYNCFOLD_MAP_SHARED, // Address, block of the cluster
    SYNCFOLD_MISALIGNED, // Address
    SYNCFOLD_TRAP,
    SYNCFOLD_NO_RETURN, // it has run off the end of a function that returns a value
} syncfold_request;

typedef enum {
    SYNCFOLD_LOAD,
    SYNCFOLD_STORE,
    SYNCFOLD_EXCHANGE,
    SYNCFOLD_COMPARE_AND_SWAP,
    SYNCFOLD_INCREMENT,
    SYNCFOLD_DECREMENT,
    SYNCFOLD_ADD,
    SYNCFOLD_MIN,
    SYNCFOLD_MAX,
    SYNCFOLD_AND,
    SYNCFOLD_OR,
    SYNCFOLD_XOR,
} syncfold_atomic;

// From SYNCFOLD_ADD on, a warp call is a reduction by that operation.
typedef enum {
    SYNCFOLD_SYNC,
    SYNCFOLD_SHUFFLE,
    SYNCFOLD_BALLOT,
    SYNCFOLD_MATCH,
    SYNCFOLD_ACTIVE_MASK,
} syncfold_warp_call;

// Flags beside an operation.
enum {
    SYNCFOLD_OPERATION = 15,
    SYNCFOLD_WIDE = 1 << 4, // 8 bytes, not 4
    SYNCFOLD_SIGNED = 1 << 5,
    SYNCFOLD_FLOAT = 1 << 6,
    SYNCFOLD_IN_BLOCK = 1 << 7, // its scope; else the device
    SYNCFOLD_ACQUIRES = 1 << 8,
    SYNCFOLD_RELEASES = 1 << 9,
};

typedef struct {
    syncfold_request request;
    unsigned how;
    unsigned long long operands[3];
    const char *site;  // in the kernel's code
    const char *frame; // on its stack, which tells how deep in calls it is
} syncfold_call_record;

typedef struct {
    unsigned x, y, z;
} syncfold_triple;

// The machine sets it up for whichever thread runs.
typedef struct {
    syncfold_triple thread, block, block_size, grid_size;
    unsigned cluster_size;
    int wants_steps;
    char *shared;
    void *machine;
    unsigned long long (*serve)(void *machine, const syncfold_call_record *call);
    const char *step_site, *step_frame; // of the thread's latest basic block
} syncfold_port_fields;

// A module has one for each kernel, as `syncfold_kernel_NAME`.
typedef struct {
    void (*call)(void **arguments);
    unsigned argument_count;
    unsigned argument_bytes[16];
    const char *parameters; // their names, each ended by a semicolon
} syncfold_kernel;

#endif
