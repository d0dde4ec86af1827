// `blackscholes`: a put's price per option, and the total of a portfolio of them.
#include "harness/experiments/arrays.h"
#include "harness/experiments/companions/each_element.h"
#include "harness/experiments/companions/option_book.h"
#include "harness/experiments/experiment.h"
#include "harness/experiments/tools.h"
#include "kernels/runtime/team.h"
#include "kernels/templates/prelude/host.h"
#include "reduce/operators.h"
#include "reduce/piece_plan.h"
#include "reduce/reference.h"
#include "sync/auto.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/templates/type/f32.cl"

#include "kernels/templates/companion/normal.cl"

#include "kernels/templates/companion/blackscholes.cl"

#define PRICING "companion/normal.cl", "companion/blackscholes.cl"

typedef struct {
    option_book books[BOOK_KINDS];
    shared_array prices;
} market;

typedef struct {
    element_job each;
    const sf_operator *sum;
    sf_choice stages; // of the fused plan, which points to these two
    sf_stage load;
    sf_piece_plan *plan;
    float *subtotals; // on the host, one per share
    uint64_t depth;   // of additions
    sf_accumulator total;
    unsigned known_runs;
    option_book *book; // of the latest run
} pricing;

static double option_count(const cell_key *key) { return (double)key->n; }

static double host_bytes_needed(const cell_key *key, const run_device *device) {
    (void)device;
    return option_count(key) * (BOOK_KINDS * BOOK_BYTES_PER_OPTION + sizeof(float));
}

static sf_status open_batch(void *shared, const cell_key *key, sf_device *host, uint64_t seed) {
    market *all = shared;
    for (book_kind kind = 0; kind < (text_is(key->op, "put") ? BOOK_WHOLE : BOOK_KINDS); kind++) {
        all->books[kind] = (option_book){kind, .count = key->n};
        SF_TRY(book_open(&all->books[kind], host, seed));
    }
    return array_open(&all->prices, host, key->n * sizeof(float));
}

static void close_batch(void *shared) {
    market *all = shared;
    for (book_kind kind = 0; kind < BOOK_KINDS; kind++)
        book_close(&all->books[kind]);
    array_close(&all->prices);
}

static sf_status plan_sum(cell *self, const sf_request *request) {
    pricing *job = self->state;
    SF_TRY(sf_piece_plan_create(self->device, job->sum, request, job->each.count, &job->plan));
    const sf_piece_plan_facts *facts = sf_piece_plan_describe(job->plan);
    job->depth = facts->depth;
    self->ran.stages = intern(facts->stages);
    self->ran.group_size = some_count(facts->group_size);
    record_count(self, "launches", facts->passes + (job->each.kernel && job->each.count));
    return SF_OK;
}

// The stages of `auto`, with pricing in the load stage. On a GPU that is a plain grid stride, as
// the wide one reads packets of a single array.
static sf_status plan_fused_sum(cell *self) {
    pricing *job = self->state;
    const sf_device_info *device = sf_device_describe(self->device);
    const char *load = device->is_cpu ? "chunk" : "stride";
    job->load = *sf_stage_find(SF_LOAD, load, strlen(load));
    const char *helpers[] = {PRICING, "companion/portfolio.cl", job->load.helpers[0],
                             job->load.helpers[1]};
    memcpy(job->load.helpers, helpers, sizeof helpers);
    job->stages = sf_choose_auto(device, job->sum);
    job->stages.least_items = device->is_cpu ? CPU_SHARE : 1;
    sf_request request = sf_choice_request(&job->stages);
    request.replacement = &job->load;
    return plan_sum(self, &request);
}

static sf_status prepare(cell *self) {
    pricing *job = self->state;
    job->each.count = self->key->n;
    self->checks[INPUT_KNOWN] = text_is(self->key->op, "put") ? 1 : 2;
    SF_TRY(sf_operator_find("sum", SF_F32, &job->sum));
    if (is_on_host(self->key)) {
        uint64_t shares = sf_divide_up(job->each.count, CPU_SHARE);
        job->subtotals = allocate(shares, sizeof(float));
        job->depth = sf_chunk_depth(CPU_SHARE, sizeof(float)) + sf_tree_depth(shares);
        return SF_OK;
    }
    if (text_is(self->key->variant, "fused"))
        return plan_fused_sum(self);
    SF_TRY(prepare_each_element(self, (sf_tool){SF_F32, .templates = {PRICING}}, "price_puts",
                                &job->each));
    return text_is(self->key->op, "put") ? SF_OK : plan_sum(self, &(sf_request){.name = "auto"});
}

static sf_status reset(cell *self, input_kind kind) {
    pricing *job = self->state;
    market *all = self->shared;
    memcpy(&job->total, &(uint32_t){SF_POISON}, sizeof(float));
    for (uint64_t i = 0; job->subtotals && i * CPU_SHARE < job->each.count; i++)
        job->subtotals[i] = NAN;
    if (job->plan)
        SF_TRY(sf_piece_plan_poison(job->plan));
    book_kind known = job->known_runs == 0 ? BOOK_VARIED : BOOK_WHOLE;
    job->known_runs += kind == INPUT_KNOWN;
    job->book = &all->books[kind == INPUT_KNOWN ? known : BOOK_PUBLISHED];
    SF_TRY(array_on(&job->book->options, self->device, &job->each.input));
    return array_poison(&all->prices, self->device, &job->each.output);
}

static sf_status run_on_device(cell *self) {
    pricing *job = self->state;
    if (!job->each.kernel)
        return sf_piece_plan_run(job->plan, job->each.input, &job->total);
    SF_TRY(launch_each_element(self->device, &job->each));
    return job->plan ? sf_piece_plan_run(job->plan, job->each.output, &job->total)
                     : sf_device_finish(self->device);
}

SF_FOR_EACH_VECTOR_UNIT
static void price_on_host(const element_job *each, float *prices, uint64_t begin, uint64_t end) {
    price_range(each->input->handle, prices, each->count, begin, end);
}

static void store_share(void *context, uint64_t begin, uint64_t end) {
    const pricing *job = context;
    price_on_host(&job->each, (float *)job->each.output->handle + begin, begin, end);
}

// The prices get no further than the cache.
static void add_share(void *context, uint64_t begin, uint64_t end) {
    const pricing *job = context;
    float prices[CPU_SHARE];
    price_on_host(&job->each, prices, begin, end);
    job->sum->fold_vector((const void *[]){prices, prices}, 0, end - begin,
                          &job->subtotals[begin / CPU_SHARE]);
}

static sf_status run_on_host(cell *self) {
    pricing *job = self->state;
    bool is_total = text_is(self->key->op, "portfolio");
    run_host_variant(self, is_total ? add_share : store_share, job, job->each.count, CPU_SHARE,
                     job->each.input->bytes);
    if (is_total) {
        sf_combine_tree(job->sum, job->subtotals, sf_divide_up(job->each.count, CPU_SHARE));
        memcpy(&job->total, job->subtotals, sizeof(float));
    }
    return SF_OK;
}

static bool verify_prices(cell *self, const option_book *book) {
    const float *prices = array_fetch(&((market *)self->shared)->prices, self->device);
    const reference_price *expected = book->references.on_host.handle;
    if (!prices)
        return false;
    uint64_t worst = 0;
    double worst_ratio = 0;
    for (uint64_t i = 0; i < book->count && !isnan(worst_ratio); i++) {
        double ratio = fabs(prices[i] - expected[i].price) / expected[i].bound;
        if (!(ratio <= worst_ratio)) {
            worst = i;
            worst_ratio = ratio;
        }
    }
    char what[48];
    snprintf(what, sizeof what, "the price of option %" PRIu64, worst);
    return !book->count || is_within_bound(self, what, prices[worst] - expected[worst].price,
                                           expected[worst].bound);
}

static bool verify(cell *self, input_kind kind) {
    (void)kind;
    const pricing *job = self->state;
    const option_book *book = job->book;
    if (text_is(self->key->op, "put"))
        return verify_prices(self, book);
    sf_value total;
    job->sum->finish(&job->total, &total);
    sf_reference sum = {true,
                        {SF_F32, .real = book->total.price},
                        .magnitude = book->magnitude + book->total.bound};
    double bound = book->total.bound + sf_reference_judge(&sum, total, job->depth).bound;
    return is_within_bound(self, "the total", total.real - book->total.price,
                           book->kind == BOOK_WHOLE ? 0 : bound);
}

static void release(cell *self) {
    pricing *job = self->state;
    sf_piece_plan_destroy(job->plan);
    free(job->subtotals);
}

static const cell_functions on_host = {prepare, reset,   run_on_host,
                                       verify,  release, sizeof(pricing)};
static const cell_functions on_device = {prepare, reset,   run_on_device,
                                         verify,  release, sizeof(pricing)};

static const experiment_column columns[] = {
    {"kernel", ON_DEVICES, &on_device, "put"},
    {"fused", ON_DEVICES, &on_device, "portfolio"},
    {"price-then-sum", ON_DEVICES, &on_device, "portfolio"},
    {"serial", ON_HOST, .functions = &on_host},
    {"threads", ON_HOST, .functions = &on_host},
    {0},
};

static const claim claims[] = {{PAYS_WHEN_LARGE("blackscholes", "put", "kernel", 10, 10 * MILLION)},
                               {0}};

const experiment blackscholes_experiment = {
    .name = "blackscholes",
    .summary = "option prices, and their total with and without fusing",
    .is_companion = true,
    .columns = columns,
    .usual = {SIZES(10, 100, 1000, 10000, 100000, 1000000, 10000000),
              .ops = NAMES("put", "portfolio"), .types = NAMES("f32")},
    .largest_size = UINT64_C(1) << 30,
    .host_bytes_needed = host_bytes_needed,
    .shared_bytes = sizeof(market),
    .open_batch = open_batch,
    .close_batch = close_batch,
    .share_seconds = 90,
    .required_up_to = 10000000,
    .work = option_count,
    .work_unit = "options",
    .claims = claims,
};
