typedef i64 element_t;
#define ELEMENT i64
#define ELEMENT_BITS 64
#define ELEMENT_IS_FLOAT 0
