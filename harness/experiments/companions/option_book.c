#include "harness/experiments/companions/option_book.h"

#include "harness/experiments/tools.h"
#include "reduce/generate.h"

#include <float.h>
#include <math.h>

// A price is the difference of two legs, each an amount times the chance that a normal variable is
// above `limit`. The kernel's formula for that chance is off by up to 7.5e-8. Its roundings scale
// the leg by less than 16u, and by 2u per unit of `interest`. They move the chance by less than
// 100u times the density in the polynomial, and by the density times what they move `limit`. But
// what moves both limits alike cancels, as the legs' amounts times their densities are equal.
static reference_price leg(double amount, double limit, double interest, double spread) {
    const double unit = FLT_EPSILON / 2;
    double chance = erfc(limit * M_SQRT1_2) / 2;
    double density = exp(-limit * limit / 2) / sqrt(2 * M_PI);
    double roundings =
        chance * (16 + 2 * fabs(interest)) + density * (100 + 4 * fabs(limit) + 8 * spread);
    return (reference_price){amount * chance, fabs(amount) * (7.5e-8 + unit * roundings)};
}

reference_price reference_put(option_terms terms) {
    double interest = terms.rate * terms.years;
    double spread = terms.volatility * sqrt(terms.years);
    double upper = (log(terms.spot / terms.strike) + interest + spread * spread / 2) / spread;
    reference_price received = leg(terms.strike * exp(-interest), upper - spread, interest, spread);
    reference_price given = leg(terms.spot, upper, interest, spread);
    return (reference_price){received.price - given.price, received.bound + given.bound};
}

// `drawn` has seeded numbers in the place of terms.
static option_terms terms_at(const option_book *book, uint64_t index, option_terms drawn) {
    if (book->kind == BOOK_PUBLISHED)
        return (option_terms){42, 40 + (double)(index + 1) / (double)book->count, 0.5, 0.2, 0.5};
    if (book->kind == BOOK_WHOLE)
        return (option_terms){drawn.spot, 2 * drawn.spot, 0, 0.01, 1};
    if (index == 0)
        return (option_terms){42, 40, 0.1, 0.2, 0.5};
    return (option_terms){20 + 80 * drawn.spot, 20 + 80 * drawn.strike, 0.2 * drawn.rate - 0.02,
                          0.1 + 0.7 * drawn.volatility, 0.1 + 5 * drawn.years};
}

static option_terms read_terms(const float *first, uint64_t count) {
    return (option_terms){first[0], first[count], first[2 * count], first[3 * count],
                          first[4 * count]};
}

static void write_options(void *context, uint64_t begin, uint64_t end) {
    const option_book *book = context;
    reference_price *references = book->references.on_host.handle;
    for (uint64_t i = begin; i < end; i++) {
        float *first = (float *)book->options.on_host.handle + i;
        option_terms terms = terms_at(book, i, read_terms(first, book->count));
        double values[] = {terms.spot, terms.strike, terms.rate, terms.volatility, terms.years};
        for (size_t term = 0; term < OPTION_TERMS; term++)
            first[term * book->count] = (float)values[term];
        references[i] = reference_put(read_terms(first, book->count));
    }
}

sf_status book_open(option_book *book, sf_device *host, uint64_t seed) {
    enum { GRAIN = 4096 };
    uint64_t numbers = OPTION_TERMS * book->count;
    SF_TRY(array_open(&book->options, host, numbers * sizeof(float)));
    SF_TRY(array_open(&book->references, host, book->count * sizeof(reference_price)));
    sf_pattern pattern = book->kind == BOOK_WHOLE ? SF_SMALL_INTEGERS : SF_POSITIVE;
    SF_TRY(
        sf_generate(&(sf_recipe){SF_F32, pattern, seed, .count = numbers}, &book->options.on_host));
    in_threads(write_options, book, book->count, GRAIN, book->options.bytes);

    const reference_price *references = book->references.on_host.handle;
    long double total = 0;
    for (uint64_t i = 0; i < book->count; i++) {
        total += references[i].price;
        book->total.bound += references[i].bound;
        book->magnitude += fabs(references[i].price);
    }
    book->total.price = (double)total;
    return SF_OK;
}

void book_close(option_book *book) {
    array_close(&book->options);
    array_close(&book->references);
}
