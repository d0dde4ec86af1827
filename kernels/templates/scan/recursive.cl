// The tiles' totals are an array that needs a scan itself, and so on, until one group can scan a
// level alone. Launches total each level on the way up, and scan it on the way down. The levels
// follow each other in `totals`.
KERNEL void total_tiles(SCAN_PARAMETERS) {
    LOCAL_STORAGE room_t room;
    job_t job = JOB;
    accumulator_t total = read_tile(job, group_id(), &room).total;
    if (thread_id() == 0)
        totals[group_id()] = total;
}

// In a level, a thread has a run of LEVEL_ITEMS.
#define EACH_IN_LEVEL(place, length)                                                               \
    for (index_t place = (group_id() * GROUP_SIZE + thread_id()) * LEVEL_ITEMS,                    \
                 end = smaller(place + LEVEL_ITEMS, length);                                       \
         place < end; place++)

FUNCTION scanned_t read_level(GLOBAL accumulator_t *level, index_t length,
                              LOCAL accumulator_t *slots) {
    accumulator_t run = identity();
    EACH_IN_LEVEL (place, length)
        run = combine(run, level[place]);
    return group_scan(run, slots);
}

KERNEL void total_level(SCAN_PARAMETERS, index_t first, index_t length) {
    LOCAL_STORAGE accumulator_t slots[GROUP_SIZE];
    accumulator_t total = read_level(totals + first, length, slots).total;
    if (thread_id() == 0)
        totals[first + length + group_id()] = total;
}

// Replaces each total with all that comes before it.
KERNEL void scan_level(SCAN_PARAMETERS, index_t first, index_t length) {
    LOCAL_STORAGE accumulator_t slots[GROUP_SIZE];
    job_t job = JOB;
    accumulator_t above = group_count() == 1 ? start_of(job) : totals[first + length + group_id()];
    accumulator_t running = combine(above, read_level(totals + first, length, slots).before);
    EACH_IN_LEVEL (place, length) {
        accumulator_t total = totals[first + place];
        totals[first + place] = running;
        running = combine(running, total);
    }
}

KERNEL void scan_tiles(SCAN_PARAMETERS) {
    LOCAL_STORAGE room_t room;
    job_t job = JOB;
    accumulator_t before = group_count() == 1 ? start_of(job) : totals[group_id()];
    write_tile(job, group_id(), combine(before, read_tile(job, group_id(), &room).before), &room);
}
