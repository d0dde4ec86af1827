// What lies between the FFTs of a Kuramoto-Sivashinsky step. Every FFT needs all of its input, so
// each piece is a launch of its own: the end of a launch is the only barrier that it takes.
typedef struct {
    f32 re, im;
} complex_t;

#define TIME_STEP 0.0625f

// Crank-Nicolson for the linear terms and Adams-Bashforth for the other, on one Fourier mode.
FUNCTION void advance_mode(GLOBAL complex_t *modes, GLOBAL const complex_t *of_squares,
                           GLOBAL complex_t *earlier_terms, GLOBAL complex_t *to_invert,
                           index_t mode, u32 points, bool is_first) {
    f32 k = 2 * (u32)mode == points ? 0 : (f32)(i32)mode * (1.0f / 32); // the period is 64 pi
    f32 linear = TIME_STEP / 2 * (k * k - k * k * k * k);
    complex_t term = {k / 2 * of_squares[mode].im, -k / 2 * of_squares[mode].re};
    f32 push_re = 1.5f * term.re - 0.5f * (is_first ? term.re : earlier_terms[mode].re);
    f32 push_im = 1.5f * term.im - 0.5f * (is_first ? term.im : earlier_terms[mode].im);
    f32 re = ((1 + linear) * modes[mode].re + TIME_STEP * push_re) / (1 - linear);
    f32 im = ((1 + linear) * modes[mode].im + TIME_STEP * push_im) / (1 - linear);

    earlier_terms[mode].re = term.re;
    earlier_terms[mode].im = term.im;
    modes[mode].re = re;
    modes[mode].im = im;
    // The inverse FFT multiplies by the number of points, and may overwrite its input.
    to_invert[mode].re = re * (1 / (f32)points);
    to_invert[mode].im = im * (1 / (f32)points);
}

#ifdef KERNEL
KERNEL void square_field(GLOBAL const f32 *field, GLOBAL f32 *squares, index_t count) {
    index_t index = group_id() * GROUP_SIZE + local_id();
    if (index < count)
        squares[index] = field[index] * field[index];
}

KERNEL void advance_modes(GLOBAL complex_t *modes, GLOBAL const complex_t *of_squares,
                          GLOBAL complex_t *earlier_terms, GLOBAL complex_t *to_invert,
                          index_t count, u32 points, u32 is_first) {
    index_t mode = group_id() * GROUP_SIZE + local_id();
    if (mode < count)
        advance_mode(modes, of_squares, earlier_terms, to_invert, mode, points, is_first);
}
#endif
