// What an option's price needs, with no calls or branches: a CPU's libraries take one number at a
// time, and these become vector code. They also have the same error on every device.
typedef union {
    f32 value;
    u32 bits;
} float_bits_t;

// 2^whole * e^rest, with a Taylor series for |rest| <= ln(2) / 2. For x up to 88; below -69 it
// stays at 1e-30, clear of the slow subnormals.
FUNCTION f32 exponential(f32 x) {
    const f32 rounder = 12582912; // 1.5 * 2^23: a sum with it has a whole number in its low bits
    x = x < -69 ? -69 : x;
    float_bits_t power = {x * 1.44269504F + rounder};
    f32 whole = power.value - rounder;
    f32 rest = x - whole * 0.693359375F + whole * 2.12194440e-4F; // the first product is exact
    f32 series = 1.0F / 24 + rest * (1.0F / 120 + rest * (1.0F / 720 + rest * (1.0F / 5040)));
    series = 1 + rest * (1 + rest * (0.5F + rest * (1.0F / 6 + rest * series)));
    power.bits = (power.bits + 127) << 23;
    return series * power.value;
}

// Of x = 2^whole * m, with m within a factor of sqrt(2) of 1: ln(m) = 2 atanh((m - 1) / (m + 1)).
FUNCTION f32 logarithm(f32 x) {
    const u32 root_of_a_half = 0x3f3504f3;
    float_bits_t near_one = {x};
    i32 whole = (i32)(near_one.bits - root_of_a_half) >> 23;
    near_one.bits -= (u32)whole << 23;
    f32 ratio = (near_one.value - 1) / (near_one.value + 1);
    f32 square = ratio * ratio;
    f32 series = 2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7 + square * (2.0F / 9)));
    return (f32)whole * 0.693147181F + ratio * (2 + square * series);
}

// The chance that a standard normal variable is above x, by formula 26.2.17 of Abramowitz and
// Stegun's handbook.
#define NORMAL_FORMULA_ERROR 7.5e-8
FUNCTION f32 chance_above(f32 x) {
    f32 nearness = 1 / (1 + 0.2316419F * (x < 0 ? -x : x));
    f32 series = 1.781477937F + nearness * (-1.821255978F + nearness * 1.330274429F);
    series = nearness * (0.319381530F + nearness * (-0.356563782F + nearness * series));
    f32 tail = 0.398942280F * exponential(-0.5F * x * x) * series;
    return x < 0 ? 1 - tail : tail;
}
