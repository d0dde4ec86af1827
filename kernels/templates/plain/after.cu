// Goes after a user's CUDA text. The numbers are those of sf_parameter.
namespace syncfold {

constexpr unsigned MOST_PARAMETERS = 10, FIELDS = 5;

template <typename Type> constexpr unsigned number_kind = 0;
template <> constexpr unsigned number_kind<float> = 1;
template <> constexpr unsigned number_kind<double> = 1;
template <> constexpr unsigned number_kind<char> = 2;
template <> constexpr unsigned number_kind<signed char> = 2;
template <> constexpr unsigned number_kind<short> = 2;
template <> constexpr unsigned number_kind<int> = 2;
template <> constexpr unsigned number_kind<long> = 2;
template <> constexpr unsigned number_kind<long long> = 2;
template <> constexpr unsigned number_kind<bool> = 3;
template <> constexpr unsigned number_kind<unsigned char> = 3;
template <> constexpr unsigned number_kind<unsigned short> = 3;
template <> constexpr unsigned number_kind<unsigned> = 3;
template <> constexpr unsigned number_kind<unsigned long> = 3;
template <> constexpr unsigned number_kind<unsigned long long> = 3;

template <typename Scalar, unsigned count> struct scalars {
    static constexpr unsigned number = number_kind<Scalar>, bytes = sizeof(Scalar), width = count;
    static constexpr unsigned is_const = 0;
};

template <typename Type> struct element : scalars<Type, 1> {};
template <> struct element<void> : element<element<int>> {};
template <typename Type> struct element<volatile Type> : element<Type> {};
template <typename Type> struct element<const Type> : element<Type> {
    static constexpr unsigned is_const = 1;
};
template <typename Type> struct element<const volatile Type> : element<const Type> {};
#ifdef SYNCFOLD_PORT
template <typename Type, cuda::thread_scope scope>
struct element<cuda::atomic<Type, scope>> : element<Type> {};
#endif
#if defined SYNCFOLD_PORT || defined __CUDA_FP16_TYPES_EXIST__
template <> constexpr unsigned number_kind<__half> = 1;
template <> struct element<__half2> : scalars<__half, 2> {};
#endif

#define SYNCFOLD_VECTOR(name)                                                                      \
    template <> struct element<name##2> : scalars<decltype(name##2 ::x), 2> {};                    \
    template <> struct element<name##4> : scalars<decltype(name##4 ::x), 4> {};
SYNCFOLD_VECTOR(float)
SYNCFOLD_VECTOR(double)
SYNCFOLD_VECTOR(int)
SYNCFOLD_VECTOR(uint)
SYNCFOLD_VECTOR(longlong)
SYNCFOLD_VECTOR(ulonglong)

// A float comes as its bits. A struct is never passed, but has to compile.
template <typename Type> struct parameter : element<Type> {
    static constexpr unsigned kind = 0;
    static __device__ Type from(syncfold_word word) {
        if constexpr (number_kind<Type> == 0)
            return *reinterpret_cast<const Type *>(word);
        else if constexpr (number_kind<Type> > 1)
            return static_cast<Type>(word);
        else if constexpr (sizeof(Type) == sizeof(float))
            return __uint_as_float((unsigned)word);
        else
            return __longlong_as_double((long long)word);
    }
};

template <typename Type> struct parameter<Type *> : element<Type> {
    static constexpr unsigned kind = 1;
    static __device__ Type *from(syncfold_word word) { return reinterpret_cast<Type *>(word); }
};

template <typename Type> __device__ void describe_one(unsigned *description) {
    unsigned position = description[0]++;
    if (position >= MOST_PARAMETERS)
        return;
    unsigned *fields = description + 1 + FIELDS * position;
    fields[0] = parameter<Type>::kind;
    fields[1] = parameter<Type>::number;
    fields[2] = parameter<Type>::is_const;
    fields[3] = parameter<Type>::bytes;
    fields[4] = parameter<Type>::width;
}

template <typename... Types> __device__ void describe(void (*)(Types...), unsigned *description) {
    description[0] = 0;
    (describe_one<Types>(description), ...);
}

// Each call adds a position, until there is one for each parameter.
template <unsigned... positions, typename... Types>
__device__ __forceinline__ void call(void (*kernel)(Types...), const syncfold_word *words) {
    if constexpr (sizeof...(positions) < sizeof...(Types))
        call<positions..., sizeof...(positions)>(kernel, words);
    else if constexpr (sizeof...(Types) <= MOST_PARAMETERS)
        kernel(parameter<Types>::from(words[positions])...);
}

} // namespace syncfold

__device__ __forceinline__ void syncfold_describe(unsigned *syncfold_description) {
    syncfold::describe(SYNCFOLD_KERNEL, syncfold_description);
}

__device__ __forceinline__ void syncfold_call(const syncfold_word *syncfold_words) {
    syncfold::call(SYNCFOLD_KERNEL, syncfold_words);
}
