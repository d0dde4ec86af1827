#include "harness/kernel/survey/tiling.h"

// A short length, and a long one. A group that reads nearly all of the latter loops, unless its
// tile is that large.
enum { SHORT = 16, LONG = 1 << 15, LONGER = 8 * LONG, MOST_UNIT = 16 };
enum { CROWD = 11 }; // groups, as in the largest trial of a kernel that has no length

typedef struct {
    user_program *program;
    kernel_contract *contract;
    tiling *found;
    int input;
} survey;

static sf_status look(const survey *job, uint64_t groups, uint64_t length, footprint *seen) {
    return probe(job->program, (launch_shape){length, length, groups}, false, seen);
}

static bool has_role(const survey *job, parameter_role role) {
    return contract_position(job->contract, role) != NO_PARAMETER;
}

static int most_read(const survey *job, const footprint *seen, uint64_t least) {
    int best = NO_PARAMETER;
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (!job->contract->roles[i] && seen->buffers[i].read >= least) {
            best = i;
            least = seen->buffers[i].read + 1;
        }
    return best;
}

static void choose_inputs(survey *job, const footprint *seen) {
    uint64_t least = MIN(2, job->contract->group_size);
    if (!has_role(job, ROLE_INPUT) && (job->input = most_read(job, seen, least)) != NO_PARAMETER) {
        job->contract->roles[job->input] = ROLE_INPUT;
        int factor = most_read(job, seen, MAX(2, seen->buffers[job->input].read / 2));
        if (factor != NO_PARAMETER && !seen->buffers[factor].written)
            job->contract->roles[factor] = ROLE_FACTOR;
    }
    job->input = contract_position(job->contract, ROLE_INPUT);
}

// If the reads end in proportion to the number, it may count vectors, or only a part of the input.
static sf_status read_the_number(survey *job, const footprint *of_one, bool may_change_role) {
    kernel_contract *contract = job->contract;
    int position = contract_position(contract, ROLE_LENGTH);
    footprint of_two, of_more;
    if (position == NO_PARAMETER) {
        contract->unit = contract->width;
        return SF_OK;
    }
    SF_TRY(look(job, 2, SHORT, &of_two));
    SF_TRY(look(job, 2, 3 * SHORT, &of_more));
    const buffer_use *one = &of_one->buffers[job->input];
    uint64_t end = of_two.buffers[job->input].read_end, scale = one->read_end / SHORT;
    bool is_in_proportion =
        scale && one->read_end % SHORT == 0 && of_more.buffers[job->input].read_end == 3 * end;
    bool counts_vectors = scale <= MOST_UNIT && one->widest_read >= scale;
    contract->unit = is_in_proportion && counts_vectors && !contract->is_ours ? (unsigned)scale
                                                                              : contract->width;
    job->found->overreaches = is_in_proportion && end == one->read_end && scale > contract->unit;
    if (!is_in_proportion || end != 2 * one->read_end || !may_change_role)
        return SF_OK;
    if (scale == (uint64_t)contract->group_size * contract->width) {
        contract->roles[position] = ROLE_ITEMS;
        contract->items = contract->items ? contract->items : USUAL_ITEMS;
    } else if (counts_vectors) {
        contract->roles[position] = ROLE_ROW;
    }
    return SF_OK;
}

static bool reaches_the_end(const survey *job, const footprint *seen, uint64_t length) {
    const buffer_use *use = &seen->buffers[job->input];
    return (has_role(job, ROLE_LENGTH) || has_role(job, ROLE_ROW)) &&
           4 * use->read_end > 3 * length && 4 * use->read >= length;
}

static bool writes_apart(const footprint *of_two) {
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (of_two->buffers[i].written > of_two->buffers[i].written_by[0])
            return true;
    return false;
}

static void take_shares(survey *job, const footprint *of_one, const footprint *of_two, bool loops) {
    kernel_contract *contract = job->contract;
    const buffer_use *one = &of_one->buffers[job->input], *two = &of_two->buffers[job->input];
    uint64_t one_each = (uint64_t)contract->group_size * contract->width;
    bool adds_nothing = two->read == one->read;
    // A second group does as the first did, or nothing. One that has a slot of its own, but no
    // tile, errs.
    bool is_alone =
        adds_nothing && two->read_by[0] == one->read &&
        (!two->read_by[1] || (two->read_by[1] == one->read && (loops || !writes_apart(of_two))));
    is_alone &= loops || !contract->is_ours;
    if (!contract->groups)
        contract->groups = is_alone && !has_role(job, ROLE_ROW) ? GROUPS_ONE : GROUPS_MANY;
    contract->strides = contract->groups == GROUPS_MANY && !has_role(job, ROLE_ROW) &&
                        (loops || (adds_nothing && two->read_by[0] < one->read));
    contract->tile = one->read;
    if (loops || contract->strides)
        contract->tile = 4 * two->first_run < one->read ? MAX(two->first_run, one_each) : one_each;
    if (!loops && (contract->strides || contract->groups == GROUPS_ONE))
        contract->most = contract->strides ? one->read_end : one->read;
    if (!loops && has_role(job, ROLE_ROW))
        contract->most = TOLD_APART * one->read;
    if (contract->strides && !loops)
        contract->lengths = LENGTHS_FIXED;
    job->found->stops_short = !loops && one->read == one->read_end && one->read < one_each;
}

// A stride that is a constant takes a group to the end of the input, with gaps for the other
// groups.
static sf_status find_grid(survey *job, const footprint *of_one, const footprint *of_two) {
    enum { FEWEST_GROUPS = 4, FEWEST_ROUNDS = 8 }; // or it is more likely a slip in an index
    enum { MOST_GROUPS = 4096 };
    kernel_contract *contract = job->contract;
    uint64_t read = of_one->buffers[job->input].read;
    footprint seen = *of_one;
    if (contract->is_ours || of_two->buffers[job->input].read < read + read / 2)
        return SF_OK;
    if (has_role(job, ROLE_LENGTH))
        SF_TRY(look(job, 1, 4 * LONGER, &seen));
    const buffer_use *use = &seen.buffers[job->input];
    uint64_t run = use->first_run,
             grid = use->read > run ? (use->read_end - run) / (use->read - run) : 0;
    if (grid < 2 || grid > MOST_GROUPS || use->read < 2 * run ||
        (grid < FEWEST_GROUPS && use->read < FEWEST_ROUNDS * run) ||
        of_two->buffers[job->input].read_end > of_one->buffers[job->input].read_end + run)
        return SF_OK;
    if (use->read == read &&
        has_role(job, ROLE_LENGTH)) // as when it adds the two halves of its length
        return SF_OK;
    contract->grid = grid;
    contract->strides = true;
    contract->tile = run;
    if (has_role(job, ROLE_LENGTH))
        return SF_OK;
    SF_TRY(look(job, grid, read, &seen));
    contract->most = use->read_end;
    contract->lengths = LENGTHS_FIXED;
    return SF_OK;
}

// `of_one` is a probe of one group, and ends as one on a long input.
static sf_status find_shares(survey *job, footprint *of_one) {
    footprint of_two;
    bool *loops = &job->found->loops;
    uint64_t rows = has_role(job, ROLE_ROW) ? 2 : 1;
    for (uint64_t length = LONG; length <= LONGER; length *= LONGER / LONG) {
        if (has_role(job, ROLE_LENGTH) || has_role(job, ROLE_ROW) || has_role(job, ROLE_ITEMS))
            SF_TRY(look(job, 1, length, of_one));
        SF_TRY(look(job, 2, rows * length, &of_two));
        *loops = reaches_the_end(job, of_one, length);
        if (!*loops || of_two.buffers[job->input].read_by[1])
            break;
    }
    take_shares(job, of_one, &of_two, *loops);
    if (*loops && of_one->local.outgrows) // it keeps all of its input in local memory
        job->contract->most = PROBE_SCRATCH_BYTES / 2 / sizeof(double);
    return job->contract->groups == GROUPS_MANY ? find_grid(job, of_one, &of_two) : SF_OK;
}

static bool suits_local_memory(const footprint *seen) {
    return !seen->local.overruns && !seen->local.outgrows && !seen->local.reads_unwritten;
}

sf_status confirm_tiling(const user_program *program, tiling *found) {
    enum { ROUNDS = 4 };
    const kernel_contract *contract = &program->contract;
    uint64_t groups = contract->groups == GROUPS_ONE ? 1 : TOLD_APART;
    groups = contract->grid ? contract->grid : groups;
    uint64_t length = groups * contract->tile * (contract->grid ? 2 : found->loops ? ROUNDS : 1);
    length = contract->lengths == LENGTHS_FIXED ? contract->most : length;
    length = contract->most ? MIN(length, contract->most) : length;
    found->shape = (launch_shape){length, length, groups};
    SF_TRY(probe(program, found->shape, true, &found->seen));
    const buffer_use *use = &found->seen.buffers[contract_position(contract, ROLE_INPUT)];
    // A file's own constant may end the input early.
    bool may_end_early = contract_position(contract, ROLE_LENGTH) == NO_PARAMETER &&
                         !found->loops && use->read > contract->tile;
    found->has_holes = use->read < use->read_end || (use->read < length && !may_end_early);
    found->overlaps = use->read_by[0] + use->read_by[1] + use->read_by[2] > use->read + groups;
    return SF_OK;
}

static bool are_alike(const footprint *one, const footprint *other) {
    for (int i = 0; i < SF_MAX_PLAIN_PARAMETERS; i++)
        if (one->buffers[i].hash != other->buffers[i].hash)
            return false;
    return one->events == other->events;
}

// A kernel that makes any use of its length is held to every length.
static sf_status find_lengths(survey *job) {
    kernel_contract *contract = job->contract;
    const tiling *found = job->found;
    bool uses_length = has_role(job, ROLE_ROW);
    footprint seen;
    if (has_role(job, ROLE_LENGTH)) {
        SF_TRY(probe(job->program,
                     (launch_shape){contract->unit, contract->unit, found->shape.groups}, true,
                     &seen));
        uses_length = contract->is_ours || !are_alike(&seen, &found->seen);
    }
    if (!contract->lengths)
        contract->lengths = uses_length ? LENGTHS_ANY : LENGTHS_WHOLE;
    if (uses_length || contract->most || !tiling_is_dense(found))
        return SF_OK;
    SF_TRY(look(job, CROWD, CROWD * contract->tile, &seen));
    uint64_t end = seen.buffers[job->input].read_end;
    contract->most = !seen.is_stopped && end < CROWD * contract->tile ? end : 0;
    return SF_OK;
}

// A number that bounds the tree and not the loads is the size of the group, or else of its one
// tile.
static sf_status take_bound(survey *job) {
    kernel_contract *contract = job->contract;
    int position = contract_position(contract, ROLE_LENGTH);
    contract->roles[position] = ROLE_GROUP_SIZE;
    SF_TRY(confirm_tiling(job->program, job->found));
    if (contract->groups == GROUPS_MANY || tiling_fits(job->found))
        return SF_OK;
    contract->roles[position] = ROLE_LENGTH;
    contract->lengths = contract->lengths ? contract->lengths : LENGTHS_WHOLE;
    return confirm_tiling(job->program, job->found);
}

// A lone group's tree in place reaches far into a long input, but takes only one or two per thread.
static sf_status find_capacity(survey *job) {
    kernel_contract *contract = job->contract;
    bool is_open =
        contract->groups == GROUPS_ONE && !job->found->loops && has_role(job, ROLE_LENGTH);
    SF_TRY(confirm_tiling(job->program, job->found));
    is_open &= job->found->seen.buffers[job->input].written > 1;
    for (uint64_t items = 2; is_open && items > 0 && job->found->has_holes; items--) {
        contract->most = contract->tile =
            MIN(contract->tile, items * contract->group_size * contract->width);
        SF_TRY(confirm_tiling(job->program, job->found));
    }
    return SF_OK;
}

static sf_status find_tile(survey *job, const footprint *of_short, bool may_change_role) {
    kernel_contract *contract = job->contract;
    footprint of_long = job->found->seen;
    SF_TRY(find_shares(job, &of_long));
    bool bounds_the_tree = may_change_role && has_role(job, ROLE_LENGTH) &&
                           suits_local_memory(of_short) &&
                           (!suits_local_memory(&of_long) || of_long.is_stopped) &&
                           of_short->buffers[job->input].read == of_long.buffers[job->input].read;
    SF_TRY(bounds_the_tree ? take_bound(job) : find_capacity(job));
    SF_TRY(find_lengths(job));
    // Whatever it fails to read of its tile is then missing from its result.
    uint64_t one_each = (uint64_t)contract->group_size * contract->width;
    if (!tiling_is_dense(job->found) || (contract->is_ours && job->found->stops_short)) {
        contract->tile = sf_divide_up(MAX(contract->tile, 1), one_each) * one_each;
        contract->most =
            contract->groups == GROUPS_ONE && !job->found->loops ? contract->tile : contract->most;
    }
    return SF_OK;
}

sf_status find_tiling(user_program *program, bool are_roles_pinned, tiling *found) {
    kernel_contract *contract = &program->contract;
    survey job = {program, contract, .found = found};
    footprint of_short;
    *found = (tiling){0};
    contract->unit = 1;
    SF_TRY(look(&job, 1, SHORT, &of_short));
    choose_inputs(&job, &of_short);
    found->seen = of_short;
    if (job.input == NO_PARAMETER) {
        SF_TRY(look(&job, 1, LONG, &found->seen));
        choose_inputs(&job, &found->seen);
    }
    contract->unit = 0;
    if ((found->is_idle = job.input == NO_PARAMETER))
        return SF_OK;
    const buffer_use *use = &of_short.buffers[job.input];
    found->is_for_one = contract->group_size > 1 && use->read > 1 &&
                        use->reads >= contract->group_size * use->read && !of_short.local.is_used &&
                        !of_short.shuffles && !of_short.has_atomics && !contract->is_ours;
    contract->width = program->plain.parameters[job.input].width;
    bool may_change_role = !are_roles_pinned && !contract->is_ours;
    SF_TRY(read_the_number(&job, &of_short, may_change_role));
    return found->is_for_one ? SF_OK : find_tile(&job, &of_short, may_change_role);
}

bool tiling_is_dense(const tiling *found) {
    return !found->is_idle && !found->is_for_one && !found->has_holes && !found->overlaps;
}

bool tiling_fits(const tiling *found) {
    return tiling_is_dense(found) && suits_local_memory(&found->seen) &&
           !found->seen.local.ignores_top && !found->seen.local.ignores_given_top;
}
