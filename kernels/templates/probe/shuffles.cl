// Neighbouring lanes swap their values in each round.
LOOP_KERNEL(shuffles) {
    u32 value = thread_id();
    for (u32 round = 0; round < rounds; round++)
        value = shuffle_word_xor(value, 1) + 1;
    results[thread_id()] = value;
}
