// What warps and sub-groups have in common: a lane is a thread, and lanes share local memory.
typedef accumulator_t lane_values_t;

#define EACH_LANE(lane) for (u32 lane = thread_id(); lane < WARP_WIDTH; lane = WARP_WIDTH)
#define LANE_VALUE(values, lane) (values)

#define WARP_SHARED LOCAL
#define WARP_SLOTS(name, slots) LOCAL accumulator_t *name = (slots)
#define WARP_SLOTS_FILLED(name, slots) WARP_SLOTS(name, slots)
#define WARP_WORDS(name, place) LOCAL u32 *name = (LOCAL u32 *)(place)
