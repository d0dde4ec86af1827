// Whole cache lines of elements, for a CPU device. Only OpenCL has such devices.
#if ELEMENT_BITS == 32
typedef float16 line_t;
#else
typedef double8 line_t;
#endif

#ifdef __clang__
#define store_past_cache(line, address) __builtin_nontemporal_store(line, address)
#else
#define store_past_cache(line, address) (*(address) = (line))
#endif

// x86 orders all its other stores by itself.
#ifdef __x86_64__
#define finish_stores_past_cache() __builtin_ia32_sfence()
#else
#define finish_stores_past_cache()
#endif
