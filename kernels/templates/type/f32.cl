typedef f32 element_t;
#define ELEMENT f32
#define ELEMENT_BITS 32
#define ELEMENT_IS_FLOAT 1
