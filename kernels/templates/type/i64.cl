typedef i64 element_t;
#define ELEMENT_BITS 64
#define ELEMENT_IS_FLOAT 0
#define ELEMENT_HIGHEST 0x7fffffffffffffffL
