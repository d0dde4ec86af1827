// The last step on a CPU. Each thread goes through its nodes in order, and walks from each up to
// one whose result is known. On the way back it stores the result of every node that it passed, so
// no later walk repeats that way. The splitters keep all walks short.
//
// A thread remembers the way in its part of `order`: a stack for one walk, and a queue for many.
typedef struct {
    u32 node;
    u32 link;
} hop_t;

FUNCTION GLOBAL u32 *own_stack(job_t job) {
    return job.order + (u64)job.thread * job.settings.capacity * WORDS_PER_PLACE;
}

FUNCTION word_t peek_word(job_t job, u32 node) { return read_relaxed(word_of(job, node)); }

// Returns false if the way is so long that it is most likely a cycle.
FUNCTION bool finish_path(job_t job, GLOBAL u32 *stack, u32 start, u32 *jumps) {
    u32 forgotten;
    do {
        u32 node = start, depth = 0;
        word_t word = peek_word(job, node);
        for (forgotten = 0; !has_result(word); word = peek_word(job, node)) {
            if (depth == job.settings.capacity) { // it will come again for the start of the way
                forgotten += depth;
                depth = 0;
                if (forgotten > job.settings.most_steps)
                    return false;
            }
            stack[depth++] = node;
            node = link_in(word);
        }
        *jumps += depth;
        for (value_t result = result_in(word); depth > 0;) {
            node = stack[--depth];
            result += weight_of(job, node);
            settle(job, node, result);
        }
    } while (forgotten);
    return true;
}

FUNCTION bool sweep_in_order(job_t job, u32 first, u32 end, bool is_backwards, u32 *jumps) {
    GLOBAL u32 *stack = own_stack(job);
    u32 step = is_backwards ? END : 1, stop = is_backwards ? first - 1 : end;
    for (u32 node = is_backwards ? end - 1 : first; node != stop; node += step) {
        word_t word = peek_word(job, node);
        if (has_result(word))
            continue;
        word = peek_word(job, link_in(word));
        if (has_result(word)) {
            settle(job, node, result_in(word) + weight_of(job, node));
            ++*jumps;
        } else if (!finish_path(job, stack, node, jumps)) {
            return false;
        }
    }
    return true;
}

// Returns the queue's new length. Scattered nodes cannot be predicted, so there is no branch: a
// node that has its result is written behind the end.
FUNCTION u32 enqueue(job_t job, GLOBAL hop_t *queue, u32 length, u32 node) {
    word_t word = peek_word(job, node);
    u32 is_open = !has_result(word);
    hop_t hop = {node, link_in(word) & (0 - is_open)};
    queue[length] = hop;
    prefetch_line(word_of(job, hop.link));
    return length + is_open;
}

// All walks from these nodes take a step in turn, so that their cache misses overlap. A node enters
// the queue before its target does, and so the queue's reverse is the way back.
FUNCTION bool sweep_together(job_t job, u32 first, u32 end, u32 *jumps) {
    enum { LOOKAHEAD = 32 };
    GLOBAL hop_t *queue = (GLOBAL hop_t *)(own_stack(job) + job.settings.capacity);
    u32 length = 0, done = 0;
    for (u32 node = first; node < end; node++)
        length = enqueue(job, queue, length, node);
    for (; done < length && length < job.settings.capacity; done++)
        length = enqueue(job, queue, length, queue[done].link);
    for (; done < length; done++)
        if (!finish_path(job, own_stack(job), queue[done].link, jumps))
            return false;
    *jumps += length;
    while (length-- > 0) {
        prefetch_node(job, queue[length > LOOKAHEAD ? length - LOOKAHEAD : 0].node);
        hop_t hop = queue[length];
        settle(job, hop.node, result_in(peek_word(job, hop.link)) + weight_of(job, hop.node));
    }
    return true;
}

// It may miss another thread's latest results, or take a weight for a link, which does no harm.
FUNCTION bool have_results(job_t job, u32 first, u32 end) {
    u32 open = 0;
    for (GLOBAL const word_t *word = word_of(job, first); word < word_of(job, end); word++)
        open += !has_result(*word);
    return open == 0;
}

// The fewer steps the walks take, the more of them go together.
FUNCTION bool sweep_scattered(job_t job, u32 first, u32 last, u32 *starts, u32 *jumps) {
    u32 goal = job.settings.capacity / 2;
    for (u32 end; first < last; first = end) {
        end = last - first < *starts ? last : first + *starts;
        u32 before = *jumps;
        if (!have_results(job, first, end) && !sweep_together(job, first, end, jumps))
            return false;
        if (*jumps - before > goal && *starts > 1)
            *starts /= 2;
        else if (*jumps - before < goal / 4 && *starts < 1024 && *starts < goal)
            *starts *= 2;
    }
    return true;
}

FUNCTION bool sweep_run(job_t job, u32 first, u32 last, bool is_backwards, u32 *jumps) {
    enum { STRETCH = 8192 };
    u32 starts = 1;
    for (u32 left = last - first, length; left > 0; left -= length) {
        length = left < STRETCH ? left : STRETCH;
        u32 begin = is_backwards ? first + left - length : last - left, end = begin + length;
        if (!(is_scattered(job, begin, end) ? sweep_scattered(job, begin, end, &starts, jumps)
                                            : sweep_in_order(job, begin, end, is_backwards, jumps)))
            return false;
    }
    return true;
}

// Where links point forwards the sweep goes backwards, so that most targets have their results.
FUNCTION bool sweep_share(job_t job, u32 *jumps) {
    enum { PARTS = 16, LEAST_PART = 4096 };
    u32 first = share_begin(job.settings.count), last = share_end(job.settings.count);
    u32 part = (last - first) / PARTS + LEAST_PART;
    for (u32 end = first; first < last; first = end) {
        bool is_backwards = points_forwards(job, first, last - first < part ? last : first + part);
        do
            end = last - end < part ? last : end + part;
        while (end < last &&
               points_forwards(job, end, last - end < part ? last : end + part) == is_backwards);
        if (!sweep_run(job, first, end, is_backwards, jumps))
            return false;
    }
    return true;
}

STEP(sweep_nodes) {
    job = laid_out(job);
    u32 jumps = 0;
    if (read_relaxed(job.counters + UNFIT) || job.counters[STUCK] || !sweep_share(job, &jumps))
        write_relaxed(job.counters + UNFIT, 1u);
    tally_jumps(job.counters, jumps);
}
