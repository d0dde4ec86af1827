// An accumulator as scalars that combine one by one by `add` or by `min`, as SCALAR_OP says: what
// a device's own atomics and collectives can do.
#define SCALARS (sizeof(accumulator_t) / sizeof(SCALAR))

typedef union {
    accumulator_t whole;
    SCALAR of[SCALARS];
} scalars_t;

#define PASTED(first, second) first##second
#define NAMED(first, second) PASTED(first, second)

// Such as atomically_add_f32.
#define atomic_combine NAMED(SCALAR_OP(atomically_), NAMED(_, SCALAR))
