// An atomic for any operator whose accumulator fits in one word: combine with what is believed to
// be there, and swap the result in if it still is. A try fails only because another thread has
// succeeded, and each succeeds once, so the loop ends.
#if ACCUMULATOR_BYTES == 4
typedef u32 swapped_t;
#define compare_and_swap compare_and_swap_u32
#else
typedef u64 swapped_t;
#define compare_and_swap compare_and_swap_u64
#endif

typedef union {
    accumulator_t whole;
    swapped_t bits;
} swappable_t;

#define COMBINE_BY_SWAPPING(space, target, value)                                                  \
    for (swappable_t believed = {identity()};;) {                                                  \
        swappable_t wanted = {combine(believed.whole, value)};                                     \
        swapped_t found =                                                                          \
            compare_and_swap((space swapped_t *)(target), believed.bits, wanted.bits);             \
        if (found == believed.bits)                                                                \
            break;                                                                                 \
        believed.bits = found;                                                                     \
    }
