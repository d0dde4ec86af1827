// The running totals of a vector loop. Where an accumulator has several parts, each part gets an
// array of its own, so that a vector holds the same part of neighbouring lanes.
#ifdef EACH_PART
#define DECLARE_PART(type, part) type part##_of[STREAMS][LANES];
#define GET_PART(type, part) part##_of[stream][lane],
#define SET_PART(type, part) part##_of[stream][lane] = updated.part;
#define DECLARE_LANE_TOTALS EACH_PART(DECLARE_PART)
#define LANE_TOTAL                                                                                 \
    { EACH_PART(GET_PART) }
#define SET_LANE_TOTAL(value)                                                                      \
    do {                                                                                           \
        accumulator_t updated = (value);                                                           \
        EACH_PART(SET_PART)                                                                        \
    } while (0)
#else
#define DECLARE_LANE_TOTALS accumulator_t totals[STREAMS][LANES]
#define LANE_TOTAL totals[stream][lane]
#define SET_LANE_TOTAL(value) totals[stream][lane] = (value)
#endif
