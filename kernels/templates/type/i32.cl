typedef i32 element_t;
#define ELEMENT i32
#define ELEMENT_BITS 32
#define ELEMENT_IS_FLOAT 0
