typedef f64 element_t;
#define ELEMENT f64
#define ELEMENT_BITS 64
#define ELEMENT_IS_FLOAT 1
