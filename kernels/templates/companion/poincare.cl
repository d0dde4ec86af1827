// Three neurons inhibit each other. Whenever the first fires, the others' phases are counted in a
// histogram of SIDE by SIDE bins. The orbits are independent, and meet only in that histogram.
// A thread follows LANES of them side by side: one on a GPU, several vectors' worth on a CPU.
#define ORBITS 2048
#define HALF_PI 1.57079633f
#define NO_BIN 0xffffffffu

// atan(tan(phase) - 1), turned by the addition theorem into a form with no pole. There, three
// Taylor series suffice, and unlike a library's functions they fill a CPU's vectors.
FUNCTION f32 inhibited(f32 phase) {
    f32 square = phase * phase, sine = 1, cosine = 1, arctangent = 1.0f / 21;
    UNROLL
    for (i32 k = 6; k > 0; k--) {
        sine = 1 - sine * (square * (1.0f / (2 * k * (2 * k + 1))));
        cosine = 1 - cosine * (square * (1.0f / (2 * k * (2 * k - 1))));
    }
    sine *= phase;
    f32 tangent = (cosine * (2 * cosine + sine) - 1) / (2 + cosine * (cosine - 2 * sine));
    UNROLL
    for (i32 k = 9; k >= 0; k--) // the tangent is within 1/2 of zero
        arctangent = 1.0f / (2 * k + 1) - arctangent * (tangent * tangent);
    return phase - 0.463647609f /* atan(1/2) */ - arctangent * tangent;
}

FUNCTION u32 bin_along(f32 phase) {
    i32 bin = (i32)((phase + HALF_PI) * (SIDE / (2 * HALF_PI)));
    return bin < 0 ? 0 : bin < SIDE ? bin : SIDE - 1;
}

// One step. Neurons 1 and 3 inhibit 2, and 2 inhibits 3.
FUNCTION u32 fire(f32 *p1, f32 *p2, f32 *p3) {
    f32 one = *p1, two = *p2, three = *p3;
    f32 rival = two > three ? two : three;
    u32 neuron = 1 + (one < rival) * (1 + (two < three)); // as branches, GCC would not vectorize it
    f32 wait = HALF_PI - (one > rival ? one : rival);
    f32 target = inhibited((neuron == 2 ? three : two) + wait);
    *p1 = neuron == 1 ? -HALF_PI : one + wait;
    *p2 = neuron == 2 ? -HALF_PI : target;
    *p3 = neuron == 3 ? -HALF_PI : neuron == 2 ? target : three + wait;
    u32 bin = bin_along(*p3) * SIDE + bin_along(*p2);
    return neuron == 1 ? bin : NO_BIN;
}

// `phases` has a row of ORBITS for each neuron, and `firings` an entry for each bundle of LANES.
FUNCTION void follow(GLOBAL f32 *phases, GLOBAL u32 *firings, index_t bundle, u32 steps,
                     GLOBAL u32 *histogram, bool atomically) {
    f32 p[3][LANES];
    u32 hits[LANES], bins[LANES], total = 0;
    for (u32 i = 0; i < 3 * LANES; i++)
        p[i / LANES][i % LANES] = phases[i / LANES * ORBITS + bundle * LANES + i % LANES];
    for (u32 step = 0; step < steps; step++) {
        WIDEST_VECTORS
        for (u32 lane = 0; lane < LANES; lane++)
            hits[lane] = fire(&p[0][lane], &p[1][lane], &p[2][lane]);
        u32 fired = 0; // gathered without a branch, which could not be predicted
        for (u32 lane = 0; lane < LANES; lane++) {
            bins[fired] = hits[lane];
            fired += hits[lane] != NO_BIN;
        }
        for (u32 i = 0; i < fired; i++) {
            if (atomically)
                atomic_add_u32(&histogram[bins[i]], 1);
            else
                histogram[bins[i]] += 1;
        }
        total += fired;
    }
    for (u32 i = 0; i < 3 * LANES; i++)
        phases[i / LANES * ORBITS + bundle * LANES + i % LANES] = p[i / LANES][i % LANES];
    firings[bundle] = total;
}
