// The roof of pointer jumping: one jump per node, with no dependence between them.
STEP(gather) {
    u32 last = job.settings.count - 1;
    u32 lookahead = job.settings.lookahead;
    EACH_OWN_NODE (index) {
        if (lookahead && index + lookahead <= last)
            prefetch_line(job.links + job.links[index + lookahead]);
        u32 link = job.links[index];
        job.results[index] = job.links[link < last ? link : last];
    }
}
