// The Black-Scholes price of a European put. `options` holds five arrays, one after another.
enum { SPOT, STRIKE, RATE, VOLATILITY, YEARS, OPTION_FIELDS };

FUNCTION f32 put_price(GLOBAL const f32 *options, index_t count, index_t index) {
    f32 spot = options[SPOT * count + index];
    f32 strike = options[STRIKE * count + index];
    f32 years = options[YEARS * count + index];
    f32 interest = options[RATE * count + index] * years;
    f32 spread = options[VOLATILITY * count + index] * (f32)sqrt(years);
    f32 middle = (logarithm(spot / strike) + interest) / spread;
    return strike * exponential(-interest) * chance_above(middle - 0.5F * spread) -
           spot * chance_above(middle + 0.5F * spread);
}

FUNCTION void price_range(GLOBAL const f32 *options, GLOBAL f32 *prices, index_t count,
                          index_t begin, index_t end) {
    WIDEST_VECTORS
    for (index_t index = begin; index < end; index++)
        prices[index - begin] = put_price(options, count, index);
}

#ifdef KERNEL
KERNEL void price_puts(GLOBAL const f32 *options, GLOBAL f32 *prices, index_t count,
                       index_t share) {
    index_t begin = (group_id() * GROUP_SIZE + local_id()) * share;
    if (begin < count)
        price_range(options, prices + begin, count, begin,
                    begin + share < count ? begin + share : count);
}
#endif
