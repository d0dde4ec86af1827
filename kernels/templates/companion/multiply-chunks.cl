// The product as a CPU wants it: each group is one thread, with a contiguous chunk of cache lines.
// A plain store first reads the line that it overwrites, which is a third more traffic. So for
// arrays that are too large for the cache anyway, `store_line` writes past it.
#define LINE (sizeof(line_t) / sizeof(element_t))

KERNEL void multiply(GLOBAL const element_t *x, GLOBAL const element_t *y, index_t y_offset,
                     GLOBAL element_t *products, index_t count) {
    y += y_offset;
    index_t lines = count / LINE;
    index_t end = lines * (group_id() + 1) / group_count();
    for (index_t line = lines * group_id() / group_count(); line < end; line++)
        store_line(products, line, load_line(x, line) * load_line(y, line));
    finish_storing_lines();
    for (index_t index = lines * LINE; group_id() == 0 && index < count; index++)
        products[index] = x[index] * y[index];
}
