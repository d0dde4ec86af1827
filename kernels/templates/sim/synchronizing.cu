// Barriers, fences, and the calls that a warp makes together.
SYNCFOLD_BUILT_IN void __syncthreads() { syncfold_ask(SYNCFOLD_BLOCK_BARRIER); }
SYNCFOLD_BUILT_IN int __syncthreads_count(int vote) {
    return syncfold_ask(SYNCFOLD_BLOCK_BARRIER, 0, vote != 0);
}
SYNCFOLD_BUILT_IN int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
SYNCFOLD_BUILT_IN int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }

SYNCFOLD_BUILT_IN void __threadfence() { syncfold_ask(SYNCFOLD_FENCE); }
SYNCFOLD_BUILT_IN void __threadfence_system() { syncfold_ask(SYNCFOLD_FENCE); }
SYNCFOLD_BUILT_IN void __threadfence_block() { syncfold_ask(SYNCFOLD_FENCE, SYNCFOLD_IN_BLOCK); }

// The two halves of a cluster's barrier meet at the second.
SYNCFOLD_BUILT_IN void __cluster_barrier_arrive() {}
SYNCFOLD_BUILT_IN void __cluster_barrier_wait() { syncfold_ask(SYNCFOLD_CLUSTER_BARRIER); }

SYNCFOLD_BUILT_IN void *__cluster_map_shared_rank(const void *shared, unsigned member) {
    return (void *)syncfold_ask(SYNCFOLD_MAP_SHARED, 0, (syncfold_sim::word)shared, member);
}

namespace syncfold_sim {

SYNCFOLD_BUILT_IN unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
SYNCFOLD_BUILT_IN int lane() { return thread_rank() % 32; }

// A struct moves word by word.
template <typename Type> SYNCFOLD_BUILT_IN Type read_lane(unsigned mask, Type value, int source) {
    if constexpr (__is_class(Type)) {
        struct {
            unsigned of[(sizeof value + 3) / 4];
        } words;
        __builtin_memcpy(&words, &value, sizeof value);
        for (unsigned &moving : words.of)
            moving = read_lane(mask, moving, source);
        __builtin_memcpy(&value, &words, sizeof value);
        return value;
    } else {
        return from_bits<Type>(syncfold_ask(SYNCFOLD_WARP_CALL, SYNCFOLD_SHUFFLE | flags_of<Type>,
                                            mask, bits_of(value), source));
    }
}

// The other lane if it is in the same part of the warp, and else this one. It has no branch, so
// that the lanes stay together.
SYNCFOLD_BUILT_IN int within(int width, int other) {
    return lane() + (other - lane()) * ((other & -width) == (lane() & -width));
}

} // namespace syncfold_sim

SYNCFOLD_BUILT_IN void __syncwarp(unsigned mask = ~0U) {
    syncfold_ask(SYNCFOLD_WARP_CALL, SYNCFOLD_SYNC, mask);
}
SYNCFOLD_BUILT_IN unsigned __activemask() {
    return syncfold_ask(SYNCFOLD_WARP_CALL, SYNCFOLD_ACTIVE_MASK);
}

template <typename Type>
SYNCFOLD_BUILT_IN Type __shfl_sync(unsigned mask, Type value, int source, int width = 32) {
    return syncfold_sim::read_lane(mask, value,
                                   (syncfold_sim::lane() & -width) | (source & (width - 1)));
}

template <typename Type>
SYNCFOLD_BUILT_IN Type __shfl_down_sync(unsigned mask, Type value, unsigned distance,
                                        int width = 32) {
    using namespace syncfold_sim;
    return read_lane(mask, value, within(width, lane() + distance % 32));
}

template <typename Type>
SYNCFOLD_BUILT_IN Type __shfl_up_sync(unsigned mask, Type value, unsigned distance,
                                      int width = 32) {
    using namespace syncfold_sim;
    return read_lane(mask, value, within(width, lane() - distance % 32));
}

// It may read an earlier part of the warp, but not a later one.
template <typename Type>
SYNCFOLD_BUILT_IN Type __shfl_xor_sync(unsigned mask, Type value, int bits, int width = 32) {
    using namespace syncfold_sim;
    int other = lane() ^ (bits & 31);
    return read_lane(mask, value,
                     lane() + (other - lane()) * ((other & -width) <= (lane() & -width)));
}

SYNCFOLD_BUILT_IN unsigned __ballot_sync(unsigned mask, int vote) {
    return syncfold_ask(SYNCFOLD_WARP_CALL, SYNCFOLD_BALLOT, mask, vote != 0);
}
SYNCFOLD_BUILT_IN int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
SYNCFOLD_BUILT_IN int __all_sync(unsigned mask, int vote) {
    return __ballot_sync(mask, !vote) == 0;
}

template <typename Type> SYNCFOLD_BUILT_IN unsigned __match_any_sync(unsigned mask, Type value) {
    return syncfold_ask(SYNCFOLD_WARP_CALL, SYNCFOLD_MATCH, mask, syncfold_sim::bits_of(value));
}

template <typename Type>
SYNCFOLD_BUILT_IN unsigned __match_all_sync(unsigned mask, Type value, int *are_alike) {
    unsigned alike = __match_any_sync(mask, value);
    *are_alike = alike == __ballot_sync(mask, 1); // without the lanes that have ended
    return *are_alike ? alike : 0;
}

#define SYNCFOLD_REDUX(name, operation, Type)                                                      \
    SYNCFOLD_BUILT_IN Type __reduce_##name##_sync(unsigned mask, Type value) {                     \
        return syncfold_ask(SYNCFOLD_WARP_CALL, operation | syncfold_sim::flags_of<Type>, mask,    \
                            value);                                                                \
    }
SYNCFOLD_REDUX(add, SYNCFOLD_ADD, int)
SYNCFOLD_REDUX(add, SYNCFOLD_ADD, unsigned)
SYNCFOLD_REDUX(min, SYNCFOLD_MIN, int)
SYNCFOLD_REDUX(min, SYNCFOLD_MIN, unsigned)
SYNCFOLD_REDUX(max, SYNCFOLD_MAX, int)
SYNCFOLD_REDUX(max, SYNCFOLD_MAX, unsigned)
SYNCFOLD_REDUX(and, SYNCFOLD_AND, unsigned)
SYNCFOLD_REDUX(or, SYNCFOLD_OR, unsigned)
SYNCFOLD_REDUX(xor, SYNCFOLD_XOR, unsigned)
