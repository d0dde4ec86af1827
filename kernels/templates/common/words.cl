// An accumulator as 32-bit words: what a shuffle, or a volatile read, can move.
#define WORDS (sizeof(accumulator_t) / 4)

typedef union {
    accumulator_t whole;
    u32 words[WORDS];
} words_t;
