// A warp on a device that has none: one work-item holds every lane in a private array, which
// compiles to vector registers. Program order is all the synchronization that it needs.
typedef struct {
    accumulator_t of[WARP_WIDTH];
} lane_values_t;

#define thread_id() local_id()
#define in_first_warp() (local_id() == 0)
#define warp_sync()
#define EACH_LANE(lane)                                                                            \
    UNROLL                                                                                         \
    for (u32 lane = 0; lane < WARP_WIDTH; lane++)
#define LANE_VALUE(values, lane) ((values).of[lane])

#define WARP_SHARED
#define WARP_SLOTS(name, slots) accumulator_t name[WARP_WIDTH]
#define WARP_SLOTS_FILLED(name, slots)                                                             \
    WARP_SLOTS(name, slots);                                                                       \
    EACH_LANE (lane) {                                                                             \
        name[lane] = (slots)[lane];                                                                \
    }
#define WARP_WORDS(name, place) u32 name[WARP_WIDTH]
