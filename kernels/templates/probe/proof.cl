// Known answers, at the limits that our kernels rely on. Every input is an argument, so that the
// compiler cannot work them out.
#ifdef __OPENCL_VERSION__ // these take groups of any size
#undef KERNEL
#define KERNEL __kernel
#define group_size() ((u32)get_local_size(0))
#else
#define group_size() ((u32)blockDim.x)
#endif

// Some drivers end a thread's loops after so many rounds in all.
KERNEL void count_rounds(GLOBAL u64 *answers, u32 rounds) {
    u32 state = 1, round = 0;
    for (; round < rounds; round++)
        state = next_state(state);
    answers[0] = round;
    answers[1] = state;
}

// Every group of a large grid runs once.
KERNEL void count_groups(GLOBAL u32 *answers, u32 first) {
    atomic_add_u32(answers, 1);
    atomic_add_u32(answers + 1, next_state(first + (u32)group_id()));
}

// Words go round the largest group, through local memory and barriers, and then meet in atomics.
KERNEL void pass_round(GLOBAL u32 *answers, u32 rounds) {
    LOCAL_STORAGE u32 words[WORK_ITEMS];
    LOCAL_STORAGE u32 total;
    u32 word = local_id();
    if (local_id() == 0)
        total = 0;
    for (u32 round = 0; round < rounds; round++) {
        words[local_id()] = next_state(word);
        group_barrier();
        word = words[group_size() - 1 - local_id()] + local_id();
        group_barrier();
    }
    atomic_add_u32(&total, word);
    group_barrier();
    if (local_id() == 0)
        answers[0] = total;
}

KERNEL void calculate(GLOBAL u64 *answers, i64 value, u32 shift) {
    answers[0] = multiply_high(value, value >> shift);
    answers[1] = (u64)value * ((u64)value << shift) / ((u64)value >> shift);

    // With an epsilon of their type: two ties, and a product and a sum that are subnormal.
    f32 narrow = (f32)shift / (f32)shift * 0x1p-23f;
    answers[2] = 1 + narrow / 2 == 1 && 1 + narrow * 1.5f == 1 + 0x1p-22f;
    answers[3] = (narrow * 0x1p-126f + narrow * 0x1p-126f) * 0x1p100f == 0x1p-48f;
#ifdef HAS_F64
    f64 wide = (f64)narrow * 0x1p-29;
    answers[4] = 1 + wide / 2 == 1 && 1 + wide * 1.5 == 1 + 0x1p-51 &&
                 (wide * 0x1p-1022 + wide * 0x1p-1022) * 0x1p1000 == 0x1p-73 &&
                 fma(1 + wide, 1 - wide, -1.0) == -0x1p-104;
#endif
}

// A struct is read word by word, as another group's total is.
typedef struct {
    u32 a, b, c, d;
} four_t;

KERNEL void move_structs(GLOBAL four_t *answers, u32 first) {
    four_t written = {first, first + 1, first + 2, first + 3};
    answers[local_id()] = written;
    union {
        four_t whole;
        u32 words[4];
    } read;
    UNROLL
    for (u32 word = 0; word < 4; word++)
        read.words[word] = ((volatile GLOBAL const u32 *)(answers + local_id()))[word];
    answers[1] = read.whole;
}
