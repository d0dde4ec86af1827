// The steps of z <- z^2 + c that a point takes before it leaves the disc of radius 2.
#define MOST_STEPS 16
#define C_REAL (-0.5F)
#define C_IMAGINARY 0.75F

// A point that has left never comes back. So a CPU's vector lanes can all go on to the end, while
// a GPU's warp stops as soon as its last point is out.
FUNCTION u32 steps_inside(f32 real, f32 imaginary) {
    u32 steps = 0;
    UNROLL
    for (u32 step = 0; step < MOST_STEPS; step++) {
        f32 real_squared = real * real;
        f32 imaginary_squared = imaginary * imaginary;
        bool is_inside = real_squared + imaginary_squared <= 4;
#ifndef ON_CPU
        if (!is_inside)
            break;
#endif
        steps += is_inside;
        imaginary = (real + real) * imaginary + C_IMAGINARY;
        real = real_squared - imaginary_squared + C_REAL;
    }
    return steps;
}

#ifdef KERNEL
// `points` holds the real parts, and then the imaginary ones.
KERNEL void julia(GLOBAL const f32 *points, GLOBAL unsigned char *steps, index_t count,
                  index_t share) {
    index_t begin = (group_id() * GROUP_SIZE + local_id()) * share;
    index_t end = begin + share < count ? begin + share : count;
    WIDEST_VECTORS
    for (index_t index = begin; index < end; index++)
        steps[index] = (unsigned char)steps_inside(points[index], points[count + index]);
}
#endif
