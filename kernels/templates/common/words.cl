// An accumulator as 32-bit words: what a shuffle, or a volatile read, can move.
#define WORDS (sizeof(accumulator_t) / 4)

typedef union {
    accumulator_t whole;
    u32 words[WORDS];
} words_t;

// Volatile, so that it goes past any cache which another group's write has left stale.
FUNCTION accumulator_t read_published(GLOBAL const accumulator_t *partial) {
    words_t read;
    UNROLL
    for (u32 word = 0; word < WORDS; word++)
        read.words[word] = ((volatile GLOBAL const u32 *)partial)[word];
    return read.whole;
}
