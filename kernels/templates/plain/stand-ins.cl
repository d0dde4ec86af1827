// Goes before a user's OpenCL text under Oclgrind, which has OpenCL 1.2: sub-groups of
// SYNCFOLD_LANES, the functions of a work-group, and C11's atomics. harness/kernel/lanes serves
// them.
#define cl_khr_subgroups 1
#define cl_khr_subgroup_shuffle 1
#define cl_khr_subgroup_shuffle_relative 1
#define __opencl_c_subgroups 1
#define __opencl_c_work_group_collective_functions 1

// Findings then name the user's lines alone.
#define SYNCFOLD_OWN static __attribute__((overloadable, nodebug))

enum { SYNCFOLD_add, SYNCFOLD_min, SYNCFOLD_max, SYNCFOLD_SIGNED = 4, SYNCFOLD_REAL = 8 };
enum { SYNCFOLD_RELEASES = 16, SYNCFOLD_ACQUIRES = 32 };

// Combines the values of the lanes from `first` to before `end`, among `width` that make the call.
SYNCFOLD_OWN ulong syncfold_ask(ulong value, uint width, uint first, uint end, uint how) {
    volatile ulong request[6];
    request[1] = width;
    request[2] = first;
    request[3] = end;
    request[4] = how;
    request[5] = value;
    request[0] = 0x73796e63666f6c64UL;
    while (request[0]) {
    }
    return request[5];
}

#define SYNCFOLD_FOLD(Type, Wide, kind, lowest, highest)                                           \
    SYNCFOLD_OWN Type syncfold_fold(Type value, uint width, uint first, uint end, uint how) {      \
        ulong bits = syncfold_ask(as_ulong((Wide)value), width, first, end, how | kind);           \
        if (first != end)                                                                          \
            return (Type)as_##Wide(bits);                                                          \
        return how == SYNCFOLD_add ? 0 : how == SYNCFOLD_min ? highest : lowest;                   \
    }                                                                                              \
    SYNCFOLD_OWN Type syncfold_pick(Type value, uint width, uint lane) {                           \
        return (Type)as_##Wide(syncfold_ask(as_ulong((Wide)value), width, lane, 0, 0));            \
    }
SYNCFOLD_FOLD(int, long, SYNCFOLD_SIGNED, INT_MIN, INT_MAX)
SYNCFOLD_FOLD(long, long, SYNCFOLD_SIGNED, LONG_MIN, LONG_MAX)
SYNCFOLD_FOLD(uint, ulong, 0, 0, UINT_MAX)
SYNCFOLD_FOLD(ulong, ulong, 0, 0, ULONG_MAX)
SYNCFOLD_FOLD(float, double, SYNCFOLD_REAL, -INFINITY, INFINITY)
SYNCFOLD_FOLD(double, double, SYNCFOLD_REAL, -INFINITY, INFINITY)

#define SYNCFOLD_ITEMS ((uint)get_local_size(0))
#define SYNCFOLD_ITEM ((uint)get_local_id(0))
#define SYNCFOLD_LANE (SYNCFOLD_ITEM % SYNCFOLD_LANES)

// clang-format off
#define get_local_linear_id() get_local_id(0)
#define get_global_linear_id() get_global_id(0)
#define get_enqueued_local_size get_local_size
#define get_sub_group_local_id() SYNCFOLD_LANE
#define get_sub_group_id() (SYNCFOLD_ITEM / SYNCFOLD_LANES)
#define get_max_sub_group_size() min(SYNCFOLD_ITEMS, (uint)SYNCFOLD_LANES)
#define get_sub_group_size() min(SYNCFOLD_ITEMS - SYNCFOLD_ITEM + SYNCFOLD_LANE, (uint)SYNCFOLD_LANES)
#define get_num_sub_groups() ((SYNCFOLD_ITEMS + SYNCFOLD_LANES - 1) / SYNCFOLD_LANES)
#define get_enqueued_num_sub_groups get_num_sub_groups
#define intel_reqd_sub_group_size(lanes)

#define SYNCFOLD_SUB(value, end, how) syncfold_fold(value, SYNCFOLD_LANES, 0, end, SYNCFOLD_##how)
#define sub_group_reduce_add(value) SYNCFOLD_SUB(value, SYNCFOLD_LANES, add)
#define sub_group_reduce_min(value) SYNCFOLD_SUB(value, SYNCFOLD_LANES, min)
#define sub_group_reduce_max(value) SYNCFOLD_SUB(value, SYNCFOLD_LANES, max)
#define sub_group_scan_inclusive_add(value) SYNCFOLD_SUB(value, SYNCFOLD_LANE + 1, add)
#define sub_group_scan_inclusive_min(value) SYNCFOLD_SUB(value, SYNCFOLD_LANE + 1, min)
#define sub_group_scan_inclusive_max(value) SYNCFOLD_SUB(value, SYNCFOLD_LANE + 1, max)
#define sub_group_scan_exclusive_add(value) SYNCFOLD_SUB(value, SYNCFOLD_LANE, add)
#define sub_group_scan_exclusive_min(value) SYNCFOLD_SUB(value, SYNCFOLD_LANE, min)
#define sub_group_scan_exclusive_max(value) SYNCFOLD_SUB(value, SYNCFOLD_LANE, max)
#define sub_group_all(vote) sub_group_reduce_min((int)!!(vote))
#define sub_group_any(vote) sub_group_reduce_max((int)!!(vote))
#define sub_group_elect() (SYNCFOLD_LANE == 0)
#define sub_group_shuffle(value, lane) syncfold_pick(value, SYNCFOLD_LANES, lane)
#define sub_group_broadcast sub_group_shuffle
#define sub_group_shuffle_xor(value, bits) sub_group_shuffle(value, SYNCFOLD_LANE ^ (bits))
#define sub_group_shuffle_up(value, distance) sub_group_shuffle(value, SYNCFOLD_LANE - (distance))
#define sub_group_shuffle_down(value, distance) sub_group_shuffle(value, SYNCFOLD_LANE + (distance))
#define sub_group_barrier(...) (void)sub_group_shuffle(0, 0)
#define intel_sub_group_shuffle sub_group_shuffle
#define intel_sub_group_shuffle_xor sub_group_shuffle_xor
#define intel_sub_group_shuffle_down(value, next, distance) ({                                     \
        uint syncfold_lane = SYNCFOLD_LANE + (distance);                                           \
        __typeof__((value) + 0) syncfold_near = sub_group_shuffle(value, syncfold_lane),           \
                                syncfold_far = sub_group_shuffle((__typeof__(syncfold_near))(next), syncfold_lane - SYNCFOLD_LANES); \
        syncfold_lane < SYNCFOLD_LANES ? syncfold_near : syncfold_far; })

#define SYNCFOLD_ALL(value, end, how) syncfold_fold(value, SYNCFOLD_ITEMS, 0, end, SYNCFOLD_##how)
#define work_group_reduce_add(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEMS, add)
#define work_group_reduce_min(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEMS, min)
#define work_group_reduce_max(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEMS, max)
#define work_group_scan_inclusive_add(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEM + 1, add)
#define work_group_scan_inclusive_min(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEM + 1, min)
#define work_group_scan_inclusive_max(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEM + 1, max)
#define work_group_scan_exclusive_add(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEM, add)
#define work_group_scan_exclusive_min(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEM, min)
#define work_group_scan_exclusive_max(value) SYNCFOLD_ALL(value, SYNCFOLD_ITEM, max)
#define work_group_all(vote) work_group_reduce_min((int)!!(vote))
#define work_group_any(vote) work_group_reduce_max((int)!!(vote))
#define work_group_broadcast(value, item) syncfold_pick(value, SYNCFOLD_ITEMS, item)
#define work_group_barrier(flags, ...) barrier(flags)

#define atomic_int int
#define atomic_uint uint
#define atomic_long long
#define atomic_ulong ulong
#define atomic_float float
#define atomic_double double
#define memory_order_relaxed 0
#define memory_order_acquire SYNCFOLD_ACQUIRES
#define memory_order_release SYNCFOLD_RELEASES
#define memory_order_acq_rel (SYNCFOLD_ACQUIRES | SYNCFOLD_RELEASES)
#define memory_order_seq_cst memory_order_acq_rel
#define memory_scope_sub_group 0
#define memory_scope_work_group 0
#define memory_scope_device 1
#define memory_scope_all_devices 1
#define memory_scope_all_svm_devices 1

SYNCFOLD_OWN void syncfold_order(uint order, uint scope) {
    if (order && scope)
        syncfold_ask(0, 0, 0, 0, order);
}
#define atomic_work_item_fence(flags, order, scope) syncfold_order(order, (flags) & CLK_GLOBAL_MEM_FENCE && (scope))

// Each is a loop of compare-and-swaps on the bits.
enum { SYNCFOLD_sub = SYNCFOLD_max + 1, SYNCFOLD_store, SYNCFOLD_load };
#define SYNCFOLD_ATOMICS(space, Type, Bits, swap)                                                  \
    SYNCFOLD_OWN Type syncfold_update(volatile space Type *address, Type operand, uint how, uint order, uint scope) { \
        syncfold_order(order & SYNCFOLD_RELEASES, scope);                                          \
        Bits believed, found = 0;                                                                  \
        do {                                                                                       \
            Type old = as_##Type(believed = found);                                                \
            Type next = how == SYNCFOLD_add ? old + operand : how == SYNCFOLD_sub ? old - operand  \
                      : how == SYNCFOLD_min ? min(old, operand) : how == SYNCFOLD_max ? max(old, operand) \
                      : how == SYNCFOLD_store ? operand : old;                                     \
            found = swap((volatile space Bits *)address, believed, as_##Bits(next));               \
        } while (found != believed);                                                               \
        syncfold_order(order & SYNCFOLD_ACQUIRES, scope);                                          \
        return as_##Type(found);                                                                   \
    }                                                                                              \
    SYNCFOLD_OWN bool syncfold_swap(volatile space Type *address, Type *expected, Type desired, uint order, uint scope) { \
        Bits believed = as_##Bits(*expected);                                                      \
        syncfold_order(order & SYNCFOLD_RELEASES, scope);                                          \
        *expected = as_##Type(swap((volatile space Bits *)address, believed, as_##Bits(desired))); \
        syncfold_order(order & SYNCFOLD_ACQUIRES, scope);                                          \
        return as_##Bits(*expected) == believed;                                                   \
    }
#define SYNCFOLD_ATOMICS_IN(space)                                                                 \
    SYNCFOLD_ATOMICS(space, int, uint, atomic_cmpxchg) SYNCFOLD_ATOMICS(space, long, ulong, atom_cmpxchg) \
    SYNCFOLD_ATOMICS(space, uint, uint, atomic_cmpxchg) SYNCFOLD_ATOMICS(space, ulong, ulong, atom_cmpxchg) \
    SYNCFOLD_ATOMICS(space, float, uint, atomic_cmpxchg) SYNCFOLD_ATOMICS(space, double, ulong, atom_cmpxchg)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
SYNCFOLD_ATOMICS_IN(global)
SYNCFOLD_ATOMICS_IN(local)

// The order and the scope may be left out.
#define SYNCFOLD_TWO(order, scope, ...) order, scope
#define SYNCFOLD_UPDATE(address, operand, how, ...) syncfold_update(address, operand, SYNCFOLD_##how, SYNCFOLD_TWO(__VA_ARGS__, 1, 1))
#define atomic_fetch_add_explicit(address, operand, ...) SYNCFOLD_UPDATE(address, operand, add, __VA_ARGS__)
#define atomic_fetch_sub_explicit(address, operand, ...) SYNCFOLD_UPDATE(address, operand, sub, __VA_ARGS__)
#define atomic_fetch_min_explicit(address, operand, ...) SYNCFOLD_UPDATE(address, operand, min, __VA_ARGS__)
#define atomic_fetch_max_explicit(address, operand, ...) SYNCFOLD_UPDATE(address, operand, max, __VA_ARGS__)
#define atomic_exchange_explicit(address, operand, ...) SYNCFOLD_UPDATE(address, operand, store, __VA_ARGS__)
#define atomic_store_explicit atomic_exchange_explicit
#define atomic_load_explicit(address, ...) SYNCFOLD_UPDATE(address, 0, load, __VA_ARGS__)
#define SYNCFOLD_ORDERS(order, on_failure, scope, ...) order, scope
#define atomic_compare_exchange_strong_explicit(address, expected, desired, ...) syncfold_swap(address, expected, desired, SYNCFOLD_ORDERS(__VA_ARGS__, 1, 1))
#define atomic_compare_exchange_weak_explicit atomic_compare_exchange_strong_explicit
#define atomic_fetch_add(...) atomic_fetch_add_explicit(__VA_ARGS__, memory_order_seq_cst)
#define atomic_fetch_sub(...) atomic_fetch_sub_explicit(__VA_ARGS__, memory_order_seq_cst)
#define atomic_fetch_min(...) atomic_fetch_min_explicit(__VA_ARGS__, memory_order_seq_cst)
#define atomic_fetch_max(...) atomic_fetch_max_explicit(__VA_ARGS__, memory_order_seq_cst)
#define atomic_exchange(...) atomic_exchange_explicit(__VA_ARGS__, memory_order_seq_cst)
#define atomic_store atomic_exchange
#define atomic_load(address) atomic_load_explicit(address, memory_order_seq_cst)
#define atomic_compare_exchange_strong(...) atomic_compare_exchange_strong_explicit(__VA_ARGS__, memory_order_seq_cst, 0)
#define atomic_compare_exchange_weak atomic_compare_exchange_strong
#define atomic_init(address, value) (*(address) = (value))
// clang-format on
