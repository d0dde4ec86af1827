typedef i32 element_t;
#define ELEMENT_BITS 32
#define ELEMENT_IS_FLOAT 0
#define ELEMENT_HIGHEST 0x7fffffff
