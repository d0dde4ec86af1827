// Before sublists can be walked: is the input made of lists, and where are their heads?

// Copies the links into `tags`, for the walks to overwrite. In a single list every node but the
// head is linked to once, so the links' sum gives the head away, and the sum of their hashes
// confirms it.
STEP(survey) {
    u32 strays = 0, tails = 0, sum = 0, hash = 0;
    EACH_OWN_NODE (index) {
        u32 given = job.links[index];
        u32 link = link_of(index, given, job.settings);
        job.tags[index] = link | is_splitter(link, job.settings) * TO_SPLITTER;
        strays += is_stray(given, job.settings);
        tails += link == END;
        sum += index - link;
        hash += node_hash(index) - node_hash(link);
    }
    tally(job.counters + STRAYS, strays);
    tally(job.counters + TAILS, tails);
    tally(job.counters + LINK_SUM, sum);
    tally(job.counters + LINK_HASH, hash);
}

// For several lists it takes a bit per node. One that is set twice shows a forest.
STEP(mark_targets) {
    EACH_OWN_NODE (index) {
        u32 link = link_of(index, job.links[index], job.settings);
        if (link != END && atomic_or_u32(job.marks + link / 32, 1u << link % 32) >> link % 32 & 1) {
            tally(job.counters + STUCK, 1);
            return;
        }
    }
}

STEP(collect_heads) {
    EACH_OWN_NODE (index)
        if (!(job.marks[index / 32] >> index % 32 & 1) && !is_splitter(index, job.settings))
            job.heads[atomic_add_u32(job.counters + APPENDED, 1) - job.settings.appended] = index;
}
