// Stand-ins for CUB's reductions in a warp and a block. They order threads no more than CUB
// promises, but their counts are their own.
namespace cub {

#define SYNCFOLD_FUNCTOR(name, value)                                                              \
    struct name {                                                                                  \
        template <typename Type> SYNCFOLD_BUILT_IN Type operator()(Type left, Type right) const {  \
            return value;                                                                          \
        }                                                                                          \
    };
// clang-format off
SYNCFOLD_FUNCTOR(Sum, left + right)
SYNCFOLD_FUNCTOR(Min, right < left ? right : left)
SYNCFOLD_FUNCTOR(Max, left < right ? right : left)
// clang-format on

enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};

template <typename Type, int lanes = 32> struct WarpReduce {
    struct TempStorage {};
    SYNCFOLD_BUILT_IN WarpReduce(TempStorage &) {}

    // Only the first lane gets the whole result.
    template <typename Operator>
    SYNCFOLD_BUILT_IN Type Reduce(Type value, Operator combine, int valid = lanes) {
        int lane = syncfold_sim::lane();
        unsigned mask = ~0U >> (32 - lanes) << lane / lanes * lanes;
        for (int distance = 1; distance < lanes; distance *= 2) {
            bool has_other = lane % lanes + distance < (valid < lanes ? valid : lanes);
            Type other = syncfold_sim::read_lane(mask, value, lane + distance * has_other);
            value = has_other ? combine(value, other) : value;
        }
        return value;
    }
    SYNCFOLD_BUILT_IN Type Sum(Type value, int valid = lanes) {
        return Reduce(value, cub::Sum(), valid);
    }
};

template <typename Type, int threads, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS>
struct BlockReduce {
    struct TempStorage {
        Type of_threads[threads];
    } & storage;
    SYNCFOLD_BUILT_IN BlockReduce(TempStorage &given) : storage(given) {}

    // Only the first thread gets the whole result, and the storage is free only after a barrier.
    template <typename Operator>
    SYNCFOLD_BUILT_IN Type Reduce(Type value, Operator combine, int valid = threads) {
        int own = syncfold_sim::thread_rank();
        storage.of_threads[own] = value;
        for (int distance = 1; distance < threads; distance *= 2) {
            __syncthreads();
            if (own % (2 * distance) == 0 && own + distance < (valid < threads ? valid : threads))
                storage.of_threads[own] = value =
                    combine(value, storage.of_threads[own + distance]);
        }
        return value;
    }
    template <int items, typename Operator>
    SYNCFOLD_BUILT_IN Type Reduce(Type (&values)[items], Operator combine) {
        Type value = values[0];
        for (int i = 1; i < items; i++)
            value = combine(value, values[i]);
        return Reduce(value, combine);
    }
    SYNCFOLD_BUILT_IN Type Sum(Type value, int valid = threads) {
        return Reduce(value, cub::Sum(), valid);
    }
    template <int items> SYNCFOLD_BUILT_IN Type Sum(Type (&values)[items]) {
        return Reduce(values, cub::Sum());
    }
};

template <int threads, typename Type, int items, typename Source>
SYNCFOLD_BUILT_IN void LoadDirectStriped(int thread, Source source, Type (&values)[items]) {
    for (int i = 0; i < items; i++)
        values[i] = source[i * threads + thread];
}

template <typename Type, int items, typename Source>
SYNCFOLD_BUILT_IN void LoadDirectBlocked(int thread, Source source, Type (&values)[items]) {
    for (int i = 0; i < items; i++)
        values[i] = source[thread * items + i];
}

} // namespace cub
