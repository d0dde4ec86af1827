// Goes after a user's CUDA text. The numbers are those of sf_parameter.
#undef T
namespace syncfold {

template <typename Type> constexpr unsigned number_kind = 0;
template <> constexpr unsigned number_kind<float> = 1;
template <> constexpr unsigned number_kind<double> = 1;
template <> constexpr unsigned number_kind<int> = 2;
template <> constexpr unsigned number_kind<long> = 2;
template <> constexpr unsigned number_kind<long long> = 2;
template <> constexpr unsigned number_kind<unsigned> = 3;
template <> constexpr unsigned number_kind<unsigned long> = 3;
template <> constexpr unsigned number_kind<unsigned long long> = 3;

template <typename Type> struct parameter {
    enum : unsigned { kind = 0, number = number_kind<Type>, is_const = 0, bytes = 8 };
    static __device__ Type from(syncfold_word word) {
        if constexpr (number != 0)
            return static_cast<Type>(word);
        else
            return Type{};
    }
};

template <typename Type> struct element {
    enum : unsigned { number = number_kind<Type>, is_const = 0 };
};
template <typename Type> struct element<volatile Type> : element<Type> {};
template <typename Type> struct element<const Type> {
    enum : unsigned { number = number_kind<Type>, is_const = 1 };
};
template <typename Type> struct element<const volatile Type> : element<const Type> {};

template <typename Type> struct parameter<Type *> : element<Type> {
    enum : unsigned { kind = 1, bytes = sizeof(Type) };
    static __device__ Type *from(syncfold_word word) { return reinterpret_cast<Type *>(word); }
};

template <typename Type> __device__ void describe_one(unsigned *description) {
    unsigned position = description[0]++;
    if (position >= 4)
        return;
    unsigned *fields = description + 1 + 4 * position;
    fields[0] = parameter<Type>::kind;
    fields[1] = parameter<Type>::number;
    fields[2] = parameter<Type>::is_const;
    fields[3] = parameter<Type>::bytes;
}

template <typename... Types> __device__ void describe(void (*)(Types...), unsigned *description) {
    description[0] = 0;
    (describe_one<Types>(description), ...);
}

// A word becomes whatever type the kernel takes in its place.
struct argument {
    syncfold_word word;
    template <typename Type> __device__ operator Type() const {
        return parameter<Type>::from(word);
    }
};

template <typename... Types>
__device__ __forceinline__ void call(void (*kernel)(Types...), const syncfold_word *words) {
    if constexpr (sizeof...(Types) == 2)
        kernel(argument{words[0]}, argument{words[1]});
    if constexpr (sizeof...(Types) == 3)
        kernel(argument{words[0]}, argument{words[1]}, argument{words[2]});
}

} // namespace syncfold

__device__ __forceinline__ void syncfold_describe(unsigned *syncfold_description) {
    syncfold::describe(SYNCFOLD_KERNEL, syncfold_description);
}

__device__ __forceinline__ void syncfold_call(const syncfold_word *syncfold_words) {
    syncfold::call(SYNCFOLD_KERNEL, syncfold_words);
}
