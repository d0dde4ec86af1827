// Cooperative groups: the grid, clusters, blocks, and parts of a warp.
namespace cooperative_groups {

namespace sim = syncfold_sim;

template <unsigned threads, typename Parent = void> struct thread_block_tile;

// Some lanes of a warp, or else a whole block.
struct thread_group {
    unsigned mask = 0;

    SYNCFOLD_BUILT_IN void sync() const { mask ? __syncwarp(mask) : __syncthreads(); }
    SYNCFOLD_BUILT_IN unsigned size() const {
        return mask ? __popc(mask) : blockDim.x * blockDim.y * blockDim.z;
    }
    SYNCFOLD_BUILT_IN unsigned num_threads() const { return size(); }
    SYNCFOLD_BUILT_IN unsigned thread_rank() const {
        return mask ? __popc(mask & ~(~0U << sim::lane())) : sim::thread_rank();
    }
};

struct thread_block : thread_group {
    SYNCFOLD_BUILT_IN static void sync() { __syncthreads(); }
    SYNCFOLD_BUILT_IN static dim3 group_index() { return blockIdx; }
    SYNCFOLD_BUILT_IN static dim3 thread_index() { return threadIdx; }
    SYNCFOLD_BUILT_IN static dim3 group_dim() { return blockDim; }
    SYNCFOLD_BUILT_IN static dim3 dim_threads() { return blockDim; }
};

struct coalesced_group : thread_group {
    unsigned parent_rank = 0, parent_size = 1;

    SYNCFOLD_BUILT_IN void sync() const { __syncwarp(mask); }
    SYNCFOLD_BUILT_IN unsigned meta_group_rank() const { return parent_rank; }
    SYNCFOLD_BUILT_IN unsigned meta_group_size() const { return parent_size; }
    SYNCFOLD_BUILT_IN int any(int vote) const { return __any_sync(mask, vote); }
    SYNCFOLD_BUILT_IN int all(int vote) const { return __all_sync(mask, vote); }

    SYNCFOLD_BUILT_IN unsigned ballot(int vote) const {
        unsigned of_lanes = __ballot_sync(mask, vote), of_ranks = 0;
        for (unsigned rank = 0; rank < size(); rank++)
            of_ranks |= (of_lanes >> lane_of(rank) & 1) << rank;
        return of_ranks;
    }

    template <typename Type> SYNCFOLD_BUILT_IN Type shfl(Type value, unsigned rank) const {
        return from_rank(value, rank % size());
    }
    template <typename Type> SYNCFOLD_BUILT_IN Type shfl_down(Type value, unsigned distance) const {
        return from_rank(value, thread_rank() + distance);
    }
    template <typename Type> SYNCFOLD_BUILT_IN Type shfl_up(Type value, unsigned distance) const {
        return from_rank(value, thread_rank() - distance);
    }
    template <typename Type> SYNCFOLD_BUILT_IN Type shfl_xor(Type value, unsigned bits) const {
        return from_rank(value, thread_rank() ^ bits);
    }

  private:
    unsigned lane_of(unsigned rank) const {
        unsigned left = mask;
        while (rank--)
            left &= left - 1;
        return __ffs(left) - 1;
    }

    template <typename Type> SYNCFOLD_BUILT_IN Type from_rank(Type value, unsigned rank) const {
        return sim::read_lane(mask, value, rank < size() ? lane_of(rank) : sim::lane());
    }
};

template <unsigned threads, typename Parent> struct thread_block_tile : coalesced_group {
    static_assert(threads <= 32, "the simulated GPU lacks tiles of more than 32 threads");
    SYNCFOLD_BUILT_IN thread_block_tile(coalesced_group tile) : coalesced_group(tile) {}
    template <typename Other>
    SYNCFOLD_BUILT_IN thread_block_tile(thread_block_tile<threads, Other> tile)
        : coalesced_group(tile) {}
    static constexpr unsigned size() { return threads; }
    static constexpr unsigned num_threads() { return threads; }
};

SYNCFOLD_BUILT_IN thread_block this_thread_block() { return {}; }
SYNCFOLD_BUILT_IN coalesced_group coalesced_threads() { return {{__activemask()}}; }

SYNCFOLD_BUILT_IN coalesced_group tiled_partition(const thread_group &parent, unsigned threads) {
    return {{~0U >> (32 - threads) << (sim::lane() & -threads)},
            parent.thread_rank() / threads,
            (parent.size() + threads - 1) / threads};
}

template <unsigned threads, typename Parent = void>
SYNCFOLD_BUILT_IN thread_block_tile<threads> tiled_partition(const thread_group &parent) {
    return tiled_partition(parent, threads);
}

template <typename Label>
SYNCFOLD_BUILT_IN coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
    return {{__match_any_sync(parent.mask, label)}};
}
SYNCFOLD_BUILT_IN coalesced_group binary_partition(const coalesced_group &parent, bool label) {
    return labeled_partition(parent, (int)label);
}

struct grid_group {
    SYNCFOLD_BUILT_IN static bool is_valid() { return true; }
    SYNCFOLD_BUILT_IN static void sync() { syncfold_ask(SYNCFOLD_GRID_BARRIER); }
    SYNCFOLD_BUILT_IN static sim::word num_blocks() { return (sim::word)gridDim.x * gridDim.y; }
    SYNCFOLD_BUILT_IN static sim::word block_rank() {
        return (sim::word)blockIdx.y * gridDim.x + blockIdx.x;
    }
    SYNCFOLD_BUILT_IN static sim::word size() { return num_blocks() * thread_block().size(); }
    SYNCFOLD_BUILT_IN static sim::word num_threads() { return size(); }
    SYNCFOLD_BUILT_IN static sim::word thread_rank() {
        return block_rank() * thread_block().size() + sim::thread_rank();
    }
    SYNCFOLD_BUILT_IN static dim3 group_dim() { return gridDim; }
};

struct cluster_group {
    SYNCFOLD_BUILT_IN static void sync() { __cluster_barrier_wait(); }
    SYNCFOLD_BUILT_IN static unsigned num_blocks() { return syncfold_port.cluster_size; }
    SYNCFOLD_BUILT_IN static dim3 dim_blocks() { return num_blocks(); }
    SYNCFOLD_BUILT_IN static unsigned block_rank() { return blockIdx.x % num_blocks(); }
    SYNCFOLD_BUILT_IN static unsigned size() { return num_blocks() * thread_block().size(); }
    SYNCFOLD_BUILT_IN static unsigned num_threads() { return size(); }
    SYNCFOLD_BUILT_IN static unsigned thread_rank() {
        return block_rank() * thread_block().size() + sim::thread_rank();
    }

    template <typename Type>
    SYNCFOLD_BUILT_IN static Type *map_shared_rank(Type *shared, unsigned member) {
        return static_cast<Type *>(__cluster_map_shared_rank(shared, member));
    }
};

SYNCFOLD_BUILT_IN grid_group this_grid() { return {}; }
SYNCFOLD_BUILT_IN cluster_group this_cluster() { return {}; }
template <typename Group> SYNCFOLD_BUILT_IN void sync(const Group &group) { group.sync(); }

template <typename Group, typename Function, typename... Arguments>
SYNCFOLD_BUILT_IN void invoke_one(const Group &group, Function &&function,
                                  Arguments &&...arguments) {
    if (group.thread_rank() == 0)
        function(arguments...);
}

#define SYNCFOLD_OPERATOR(name, value)                                                             \
    template <typename Type> struct name {                                                         \
        SYNCFOLD_BUILT_IN Type operator()(Type left, Type right) const { return value; }           \
    };
// clang-format off
SYNCFOLD_OPERATOR(plus, left + right)
SYNCFOLD_OPERATOR(less, right < left ? right : left)
SYNCFOLD_OPERATOR(greater, left < right ? right : left)
SYNCFOLD_OPERATOR(bit_and, left & right)
SYNCFOLD_OPERATOR(bit_or, left | right)
SYNCFOLD_OPERATOR(bit_xor, left ^ right)
// clang-format on

template <typename Type, typename Operator = plus<Type>>
SYNCFOLD_BUILT_IN Type inclusive_scan(const coalesced_group &group, Type value,
                                      Operator combine = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        Type earlier = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance)
            value = combine(earlier, value);
    }
    return value;
}

template <typename Type, typename Operator = plus<Type>>
SYNCFOLD_BUILT_IN Type exclusive_scan(const coalesced_group &group, Type value,
                                      Operator combine = {}) {
    Type earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() ? earlier : Type{};
}

template <typename Type, typename Operator>
SYNCFOLD_BUILT_IN Type reduce(const coalesced_group &group, Type value, Operator combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups
