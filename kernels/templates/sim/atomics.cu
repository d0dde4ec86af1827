// Atomics: the classic functions, the compiler's built-ins, and libcu++'s atomic and atomic_ref.
namespace syncfold_sim {

template <typename Type>
SYNCFOLD_BUILT_IN Type atomically(unsigned how, const volatile Type *address,
                                  just<Type> operand = {}, just<Type> expected = {}) {
    static_assert(sizeof(Type) == 4 || sizeof(Type) == 8,
                  "the simulated GPU lacks atomics of under 32 bits");
    return from_bits<Type>(syncfold_ask(SYNCFOLD_ATOMIC, how | flags_of<Type>, (word)address,
                                        bits_of(operand), bits_of(expected)));
}

// The orders have the numbers of __ATOMIC_RELAXED and its kin.
constexpr unsigned ordered(int order, bool is_in_block) {
    bool acquires = order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
    return acquires * SYNCFOLD_ACQUIRES | (order >= __ATOMIC_RELEASE) * SYNCFOLD_RELEASES |
           is_in_block * SYNCFOLD_IN_BLOCK;
}

} // namespace syncfold_sim

// Each has just the types that CUDA gives it, so that what compiles here compiles there.
#define SYNCFOLD_SCOPES(FORM, name, ...)                                                           \
    FORM(name, 0, __VA_ARGS__)                                                                     \
    FORM(name##_system, 0, __VA_ARGS__) FORM(name##_block, SYNCFOLD_IN_BLOCK, __VA_ARGS__)
#define SYNCFOLD_UPDATE(name, scope, operation, sign, Type)                                        \
    SYNCFOLD_BUILT_IN Type name(Type *address, Type operand) {                                     \
        return syncfold_sim::atomically(operation | scope, address, sign operand);                 \
    }
#define SYNCFOLD_SWAP(name, scope, Type)                                                           \
    SYNCFOLD_BUILT_IN Type name(Type *address, Type expected, Type desired) {                      \
        return syncfold_sim::atomically(SYNCFOLD_COMPARE_AND_SWAP | scope, address, desired,       \
                                        expected);                                                 \
    }
#define SYNCFOLD_FOR(name, operation, Type)                                                        \
    SYNCFOLD_SCOPES(SYNCFOLD_UPDATE, name, operation, +, Type)
#define SYNCFOLD_FOR_INTEGERS(name, operation)                                                     \
    SYNCFOLD_FOR(name, operation, int)                                                             \
    SYNCFOLD_FOR(name, operation, unsigned) SYNCFOLD_FOR(name, operation, unsigned long long)
#define SYNCFOLD_FOR_ALL_INTEGERS(name, operation)                                                 \
    SYNCFOLD_FOR_INTEGERS(name, operation) SYNCFOLD_FOR(name, operation, long long)

// clang-format off
SYNCFOLD_FOR_INTEGERS(atomicAdd, SYNCFOLD_ADD)
SYNCFOLD_FOR(atomicAdd, SYNCFOLD_ADD, float)
SYNCFOLD_UPDATE(atomicAdd_system, 0, SYNCFOLD_ADD, +, double)
SYNCFOLD_UPDATE(atomicAdd_block, SYNCFOLD_IN_BLOCK, SYNCFOLD_ADD, +, double)
// Files for GPUs before Pascal have their own, to which a template gives way.
template <typename = void> SYNCFOLD_UPDATE(atomicAdd, 0, SYNCFOLD_ADD, +, double)
SYNCFOLD_SCOPES(SYNCFOLD_UPDATE, atomicSub, SYNCFOLD_ADD, -, int)
SYNCFOLD_SCOPES(SYNCFOLD_UPDATE, atomicSub, SYNCFOLD_ADD, -, unsigned)
SYNCFOLD_FOR_INTEGERS(atomicExch, SYNCFOLD_EXCHANGE)
SYNCFOLD_FOR(atomicExch, SYNCFOLD_EXCHANGE, float)
SYNCFOLD_FOR_ALL_INTEGERS(atomicMin, SYNCFOLD_MIN)
SYNCFOLD_FOR_ALL_INTEGERS(atomicMax, SYNCFOLD_MAX)
SYNCFOLD_FOR_ALL_INTEGERS(atomicAnd, SYNCFOLD_AND)
SYNCFOLD_FOR_ALL_INTEGERS(atomicOr, SYNCFOLD_OR)
SYNCFOLD_FOR_ALL_INTEGERS(atomicXor, SYNCFOLD_XOR)
SYNCFOLD_FOR(atomicInc, SYNCFOLD_INCREMENT, unsigned)
SYNCFOLD_FOR(atomicDec, SYNCFOLD_DECREMENT, unsigned)
SYNCFOLD_SCOPES(SYNCFOLD_SWAP, atomicCAS, int)
SYNCFOLD_SCOPES(SYNCFOLD_SWAP, atomicCAS, unsigned)
SYNCFOLD_SCOPES(SYNCFOLD_SWAP, atomicCAS, unsigned long long)
    // clang-format on

    // CUDA has this one too. Using it gets the error that names what is lacking.
    template <typename Type = unsigned short>
    SYNCFOLD_BUILT_IN Type atomicCAS(unsigned short *address, unsigned short, unsigned short) {
    return syncfold_sim::atomically(SYNCFOLD_COMPARE_AND_SWAP, (Type *)address);
}

enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

#define SYNCFOLD_NV_ATOMIC(name, operation)                                                        \
    template <typename Type>                                                                       \
    SYNCFOLD_BUILT_IN Type __nv_atomic_##name(Type *address, syncfold_sim::just<Type> operand,     \
                                              int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {   \
        return syncfold_sim::atomically(                                                           \
            operation | syncfold_sim::ordered(order, scope <= __NV_THREAD_SCOPE_BLOCK), address,   \
            operand);                                                                              \
    }
SYNCFOLD_NV_ATOMIC(store_n, SYNCFOLD_STORE)
SYNCFOLD_NV_ATOMIC(exchange_n, SYNCFOLD_EXCHANGE)
SYNCFOLD_NV_ATOMIC(fetch_add, SYNCFOLD_ADD)
SYNCFOLD_NV_ATOMIC(fetch_min, SYNCFOLD_MIN)
SYNCFOLD_NV_ATOMIC(fetch_max, SYNCFOLD_MAX)

template <typename Type>
SYNCFOLD_BUILT_IN Type __nv_atomic_load_n(const Type *address, int order,
                                          int scope = __NV_THREAD_SCOPE_SYSTEM) {
    return syncfold_sim::atomically(
        SYNCFOLD_LOAD | syncfold_sim::ordered(order, scope <= __NV_THREAD_SCOPE_BLOCK), address);
}

SYNCFOLD_BUILT_IN void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
    if (order != __NV_ATOMIC_RELAXED)
        syncfold_ask(SYNCFOLD_FENCE, scope <= __NV_THREAD_SCOPE_BLOCK ? SYNCFOLD_IN_BLOCK : 0);
}

namespace cuda {

enum thread_scope {
    thread_scope_thread,
    thread_scope_block,
    thread_scope_device = __NV_THREAD_SCOPE_DEVICE,
    thread_scope_system
};

namespace std {
enum memory_order {
    memory_order_relaxed,
    memory_order_consume,
    memory_order_acquire,
    memory_order_release,
    memory_order_acq_rel,
    memory_order_seq_cst
};
} // namespace std

using std::memory_order, std::memory_order_relaxed, std::memory_order_acquire,
    std::memory_order_release, std::memory_order_acq_rel, std::memory_order_seq_cst;

SYNCFOLD_BUILT_IN void atomic_thread_fence(memory_order order,
                                           thread_scope scope = thread_scope_system) {
    __nv_atomic_thread_fence(order, scope);
}

#define SYNCFOLD_METHOD(name, operation, sign)                                                     \
    SYNCFOLD_BUILT_IN Type name(Type operand, memory_order order = memory_order_seq_cst) const {   \
        return apply(operation, order, sign operand);                                              \
    }

template <typename Type, thread_scope scope = thread_scope_system> class atomic_ref {
    Type *address;

    SYNCFOLD_BUILT_IN Type apply(unsigned operation, memory_order order, Type operand = {},
                                 Type expected = {}) const {
        return syncfold_sim::atomically(
            operation | syncfold_sim::ordered(order, scope <= thread_scope_block), address, operand,
            expected);
    }

  public:
    SYNCFOLD_BUILT_IN explicit atomic_ref(Type &object) : address(&object) {}
    SYNCFOLD_METHOD(store, SYNCFOLD_STORE, +)
    SYNCFOLD_METHOD(exchange, SYNCFOLD_EXCHANGE, +)
    SYNCFOLD_METHOD(fetch_add, SYNCFOLD_ADD, +)
    SYNCFOLD_METHOD(fetch_sub, SYNCFOLD_ADD, -)
    SYNCFOLD_METHOD(fetch_min, SYNCFOLD_MIN, +)
    SYNCFOLD_METHOD(fetch_max, SYNCFOLD_MAX, +)
    SYNCFOLD_METHOD(fetch_and, SYNCFOLD_AND, +)
    SYNCFOLD_METHOD(fetch_or, SYNCFOLD_OR, +)
    SYNCFOLD_METHOD(fetch_xor, SYNCFOLD_XOR, +)
    SYNCFOLD_BUILT_IN Type load(memory_order order = memory_order_seq_cst) const {
        return apply(SYNCFOLD_LOAD, order);
    }
    SYNCFOLD_BUILT_IN operator Type() const { return load(); }
    SYNCFOLD_BUILT_IN Type operator+=(Type operand) const { return fetch_add(operand) + operand; }

    SYNCFOLD_BUILT_IN bool compare_exchange_strong(Type &expected, Type desired,
                                                   memory_order order = memory_order_seq_cst,
                                                   memory_order = memory_order_seq_cst) const {
        Type believed = expected;
        expected = apply(SYNCFOLD_COMPARE_AND_SWAP, order, desired, believed);
        return syncfold_sim::bits_of(expected) == syncfold_sim::bits_of(believed);
    }

    template <typename... Orders>
    SYNCFOLD_BUILT_IN bool compare_exchange_weak(Type &expected, Type desired,
                                                 Orders... orders) const {
        return compare_exchange_strong(expected, desired, orders...);
    }
};

#define SYNCFOLD_FORWARD(name)                                                                     \
    template <typename... Arguments> SYNCFOLD_BUILT_IN auto name(Arguments &&...arguments) {       \
        return atomic_ref<Type, scope>(value).name(arguments...);                                  \
    }

template <typename Type, thread_scope scope = thread_scope_system> class atomic {
    Type value;

  public:
    atomic() = default;
    constexpr atomic(Type first) : value(first) {}
    // clang-format off
    SYNCFOLD_FORWARD(load) SYNCFOLD_FORWARD(store) SYNCFOLD_FORWARD(exchange)
    SYNCFOLD_FORWARD(fetch_add) SYNCFOLD_FORWARD(fetch_sub) SYNCFOLD_FORWARD(fetch_min)
    SYNCFOLD_FORWARD(fetch_max) SYNCFOLD_FORWARD(fetch_and) SYNCFOLD_FORWARD(fetch_or)
    SYNCFOLD_FORWARD(compare_exchange_strong) SYNCFOLD_FORWARD(compare_exchange_weak)
    SYNCFOLD_BUILT_IN operator Type() { return load(); }
    // clang-format on
    SYNCFOLD_BUILT_IN Type operator=(Type operand) { return store(operand), operand; }
    SYNCFOLD_BUILT_IN Type operator+=(Type operand) { return fetch_add(operand) + operand; }
    SYNCFOLD_BUILT_IN Type operator++() { return *this += 1; }
    SYNCFOLD_BUILT_IN Type operator++(int) { return fetch_add(1); }
};

namespace std {
template <typename Type> using atomic = cuda::atomic<Type>;
template <typename Type> using atomic_ref = cuda::atomic_ref<Type>;
} // namespace std

} // namespace cuda
