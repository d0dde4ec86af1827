// Floyd-Warshall: each node in turn is the pivot, and every pair tries the way through it. A pivot
// needs all that the one before it found, and here each is a launch. Rows are `pitch` apart.
#define NO_PATH 0x3fffffff // twice this still fits in an i32

// Only an improvement is stored. The pivot's own row and column never improve, so nobody writes
// what another reads.
FUNCTION void relax_row(GLOBAL i32 *row, GLOBAL const i32 *pivot_row, u32 pivot, index_t begin,
                        index_t end) {
    i32 to_pivot = row[pivot];
    INDEPENDENT
    WIDEST_VECTORS
    for (index_t column = begin; column < end; column++) {
        i32 through = to_pivot + pivot_row[column];
        if (through < row[column])
            row[column] = through;
    }
}

#ifdef KERNEL
// A group per row. On a CPU it is one thread, and on a GPU its threads read side by side.
KERNEL void relax_all(GLOBAL i32 *distances, u32 pitch, u32 pivot, u32 nodes) {
    GLOBAL i32 *row = distances + group_id() * pitch;
#ifdef ON_CPU
    relax_row(row, distances + pivot * pitch, pivot, 0, nodes);
#else
    for (u32 column = local_id(); column < nodes; column += GROUP_SIZE)
        relax_row(row, distances + pivot * pitch, pivot, column, column + 1);
#endif
}
#endif
