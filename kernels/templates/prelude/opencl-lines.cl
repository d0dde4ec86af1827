// Whole cache lines of elements, for a CPU device. Only OpenCL has such devices.
#if ELEMENT_BITS == 32
typedef float16 line_t;
#else
typedef double8 line_t;
#endif

#define load_line(elements, line) ((GLOBAL const line_t *)(elements))[line]

#if BYPASS_CACHE && defined(__clang__) && defined(__x86_64__)
#define store_line(elements, line, value)                                                          \
    __builtin_nontemporal_store(value, (GLOBAL line_t *)(elements) + (line))
#define finish_storing_lines() __builtin_ia32_sfence()
#else
#define store_line(elements, line, value) (((GLOBAL line_t *)(elements))[line] = (value))
#define finish_storing_lines()
#endif
