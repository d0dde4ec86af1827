// Blocked Floyd-Warshall takes a tile's worth of pivots in three launches: the tile on the
// diagonal, then the cross of tiles in line with it, then the rest. Within a launch, a barrier is
// all the synchronization there is. The matrix is padded to whole tiles, and `pitch` counts strips.
#ifdef ON_CPU // a group is one thread, and a patch of strips fills its vector registers
typedef int16 strip_t;
enum { TILE = 48, STRIPS = 3, PATCH_ROWS = 4, PATCH_STRIPS = 3 };
#else // each thread has one patch, and a warp's patches lie side by side
typedef i32 strip_t;
enum { TILE = 32, STRIPS = 32, PATCH_ROWS = 4, PATCH_STRIPS = 1 };
#endif
enum { PATCHES_ACROSS = STRIPS / PATCH_STRIPS, PATCHES = TILE / PATCH_ROWS * PATCHES_ACROSS };

#define TILE_AT(down, across) (distances + (down)*TILE * pitch + (across)*STRIPS)
#define COUNTING(name, end)                                                                        \
    UNROLL                                                                                         \
    for (u32 name = 0; name < (end); name++)
#define FOR_PATCH COUNTING(row, PATCH_ROWS) COUNTING(strip, PATCH_STRIPS)

FUNCTION void copy_tile(LOCAL strip_t *copy, GLOBAL const strip_t *tile, u32 pitch) {
    for (u32 at = local_id(); at < TILE * STRIPS; at += GROUP_SIZE)
        copy[at] = tile[at / STRIPS * pitch + at % STRIPS];
}

// A matrix product, with `min` in the place of addition and addition in that of multiplication.
FUNCTION void relax_patch(GLOBAL strip_t *patch, u32 pitch, LOCAL const i32 *to_pivots,
                          LOCAL const strip_t *from_pivots) {
    strip_t best[PATCH_ROWS][PATCH_STRIPS];
    FOR_PATCH best[row][strip] = patch[row * pitch + strip];
    for (u32 pivot = 0; pivot < TILE; pivot++) {
        FOR_PATCH {
            strip_t through = to_pivots[row * TILE + pivot] + from_pivots[pivot * STRIPS + strip];
            best[row][strip] = through < best[row][strip] ? through : best[row][strip];
        }
    }
    FOR_PATCH patch[row * pitch + strip] = best[row][strip];
}

// Lets one tile's pairs try the pivots of `block`. `copies` has room for two tiles.
FUNCTION void relax_tile(GLOBAL strip_t *distances, u32 pitch, u32 block, u32 down, u32 across,
                         LOCAL strip_t *copies) {
    copy_tile(copies, TILE_AT(down, block), pitch);
    copy_tile(copies + TILE * STRIPS, TILE_AT(block, across), pitch);
    group_barrier_global();
    for (u32 patch = local_id(); patch < PATCHES; patch += GROUP_SIZE) {
        u32 top = patch / PATCHES_ACROSS * PATCH_ROWS;
        u32 left = patch % PATCHES_ACROSS * PATCH_STRIPS;
        relax_patch(TILE_AT(down, across) + top * pitch + left, pitch,
                    (LOCAL const i32 *)copies + top * TILE, copies + TILE * STRIPS + left);
    }
}

// As in pointer jumping, each round doubles the number of pivots that a path may pass.
KERNEL void relax_diagonal(GLOBAL strip_t *distances, u32 columns, u32 block) {
    LOCAL_STORAGE strip_t copies[2 * TILE * STRIPS];
    for (u32 edges = 1; edges < TILE; edges *= 2) {
        relax_tile(distances, columns / TILE * STRIPS, block, block, block, copies);
        group_barrier_global();
    }
}

// A group per tile. The cross has 2 * `others` of them, and the rest `others` squared.
KERNEL void relax_tiles(GLOBAL strip_t *distances, u32 columns, u32 block, u32 others,
                        u32 is_cross) {
    LOCAL_STORAGE strip_t copies[2 * TILE * STRIPS];
    u32 line = (u32)group_id() / others;
    u32 place = (u32)group_id() % others;
    place += place >= block;
    u32 down = is_cross ? (line ? place : block) : line + (line >= block);
    u32 across = is_cross && line ? block : place;
    relax_tile(distances, columns / TILE * STRIPS, block, down, across, copies);
}
