#include "pointer_jump/proof.h"

#include "kernels/runtime/team.h"
#include "pointer_jump/reference.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define SPECIALIZED static inline __attribute__((always_inline))

enum { LOOKAHEAD = 64, LEAST_PART = 1 << 15 };

typedef union {
    __int128 integer;
    struct {
        double real, lost; // to its roundings
    };
} wide_sum;

typedef struct {
    sf_jump_task task;
    const int32_t *next;
    const void *weights;
    const void *results;
    uint64_t count;
    // For f64, a node's residual is its result less what follows from its neighbours' results.
    // Either it is stored, or `strictness` times its size may not exceed the node's of `sizes`.
    double *residuals;
    double strictness;
    const double *sizes;
    sf_type type;
    wide_sum *children; // the sum of their results, for subtrees
    uint64_t parts;
    bool *holds;
} claim;

// Knuth's two-sum.
SPECIALIZED void add_real(wide_sum *sum, double term) {
    double total = sum->real + term, taken = total - sum->real;
    sum->lost += (sum->real - (total - taken)) + (term - taken);
    sum->real = total;
}

SPECIALIZED void add_element(wide_sum *sum, sf_type type, const void *elements, uint64_t index) {
    if (type == SF_F64)
        add_real(sum, ((const double *)elements)[index]);
    else
        sum->integer += type == SF_I32 ? ((const int32_t *)elements)[index]
                                       : ((const int64_t *)elements)[index];
}

// A stray link passes for a root here.
SPECIALIZED uint64_t parent_of(const claim *given, uint64_t node) {
    return (uint32_t)given->next[node] < given->count ? (uint64_t)given->next[node] : node;
}

SPECIALIZED double residual_of(double found, wide_sum expected) {
    if (isfinite(found))
        return (found - expected.real) - expected.lost;
    return found == expected.real || (isnan(found) && isnan(expected.real)) ? 0 : NAN;
}

SPECIALIZED bool is_right(const claim *given, uint64_t node) {
    uint64_t parent = parent_of(given, node);
    wide_sum expected = given->children ? given->children[node] : (wide_sum){0}, found = {0};
    bool has_weight = given->children || parent != node;
    if (!given->children && parent != node)
        add_element(&expected, given->type, given->results, parent);
    if (given->task == SF_ROOTS)
        expected.integer += has_weight ? 0 : node;
    else if (has_weight && given->type == SF_I32)
        expected.integer++;
    else if (has_weight)
        add_element(&expected, given->type, given->weights, node);
    if (given->next[node] != -1 && (uint64_t)given->next[node] != parent)
        return false;
    if (given->type != SF_F64) {
        add_element(&found, given->type, given->results, node);
        return found.integer == expected.integer;
    }
    double residual = residual_of(((const double *)given->results)[node], expected);
    if (!has_weight) // a root's residual would have no part in any rank
        return residual == 0;
    if (!given->residuals)
        return fabs(residual) * given->strictness <= given->sizes[node];
    given->residuals[node] = residual;
    return isfinite(residual);
}

// Each thread reads all links, and adds only to the nodes of its own part.
SPECIALIZED void gather_children(const claim *given, uint64_t first, uint64_t end) {
    enum { BATCH = 512 };
    memset(given->children + first, 0, (end - first) * sizeof(wide_sum));
    uint32_t children[BATCH];
    for (uint64_t batch = 0; batch < given->count; batch += BATCH) {
        size_t found = 0;
        for (uint64_t node = batch; node < sf_least(batch + BATCH, given->count); node++) {
            uint64_t parent = parent_of(given, node);
            children[found] = (uint32_t)node;
            found += (parent != node) & (parent - first < end - first);
        }
        for (size_t i = 0; i < found; i++)
            __builtin_prefetch(&given->children[given->next[children[i]]]);
        for (size_t i = 0; i < found; i++)
            add_element(&given->children[given->next[children[i]]], given->type, given->results,
                        children[i]);
    }
}

SPECIALIZED bool part_holds(claim given, sf_jump_task task, uint64_t part) {
    given.task = task;
    given.type = sf_jump_result_type(task);
    given.children = sf_jump_sums_subtrees(task) ? given.children : NULL;
    uint64_t first = given.count * part / given.parts, end = given.count * (part + 1) / given.parts;
    size_t stride = given.children ? 0 : sf_type_bytes(given.type);
    bool holds = true;
    if (given.children)
        gather_children(&given, first, end);
    for (uint64_t node = first; node < end; node++) {
        uint64_t later = parent_of(&given, sf_least(node + LOOKAHEAD, end - 1));
        __builtin_prefetch((const char *)given.results + stride * later);
        holds &= is_right(&given, node);
    }
    return holds;
}

// The commonest tasks get loops of their own.
static void check_part(void *context, uint64_t part) {
    claim *given = context;
    if (!(given->task == SF_RANKS   ? part_holds(*given, SF_RANKS, part)
          : given->task == SF_ROOTS ? part_holds(*given, SF_ROOTS, part)
                                    : part_holds(*given, given->task, part)))
        __atomic_store_n(given->holds, false, __ATOMIC_RELAXED);
}

static bool holds(sf_device *host, claim given) {
    __attribute__((cleanup(sf_buffer_free))) sf_buffer children = {0};
    if (sf_jump_sums_subtrees(given.task) &&
        sf_buffer_allocate(host, given.count * sizeof(wide_sum), SF_MEMORY_SCATTERED, &children) !=
            SF_OK)
        return false;
    given.children = children.handle;
    given.parts = sf_least(sf_team_size(), sf_divide_up(given.count, LEAST_PART));
    bool all_hold = true;
    given.holds = &all_hold;
    sf_team_run(check_part, &given, given.parts, given.count * sizeof(wide_sum));
    return all_hold;
}

// Works out the results of a helping claim, and proves them too.
static bool solves(sf_device *host, claim helper, sf_buffer *results) {
    uint64_t bytes = helper.count * sf_type_bytes(sf_jump_result_type(helper.task));
    if (sf_buffer_allocate(host, bytes, SF_MEMORY_SCATTERED, results) != SF_OK ||
        sf_jump_solve(host, helper.task, "auto", helper.next, helper.weights, helper.count,
                      results->handle) != SF_OK)
        return false;
    helper.results = results->handle;
    helper.sizes = helper.sizes ? helper.sizes : results->handle;
    return holds(host, helper);
}

// A result's error is the sum of the residuals on its path or in its subtree, so the same task
// works it out. `addends` has room for a weight per node.
static bool are_errors_in_bounds(sf_device *host, claim given, const int32_t *terms,
                                 double *addends) {
    // What the steps of a helping claim may be off by adds up to this part of the bound at most.
    // So a quarter of it is set aside; roundings need only half.
    enum { PARTS = 16 };
    __attribute__((cleanup(sf_buffer_free))) sf_buffer sizes = {0}, errors = {0};
    const double *weights = given.weights;
    for (uint64_t node = 0; node < given.count; node++)
        addends[node] = isfinite(weights[node]) ? fabs(weights[node]) : 0;
    claim helper = given;
    helper.weights = given.residuals = addends;
    helper.strictness = PARTS * (double)given.count;
    if (!solves(host, helper, &sizes) || !holds(host, given))
        return false;
    helper.strictness = PARTS / DBL_EPSILON;
    helper.sizes = sizes.handle;
    if (!solves(host, helper, &errors))
        return false;
    bool in_bounds = true;
    for (uint64_t node = 0; node < given.count; node++) {
        double error = ((const double *)errors.handle)[node];
        double bound = terms[node] * helper.sizes[node];
        in_bounds &= isfinite(bound) && fabs(error) * (4 / (3 * DBL_EPSILON)) <= bound;
    }
    return in_bounds;
}

// Any other results could agree all round a cycle. Counts cannot, so they prove that there is none.
bool sf_jump_is_proved(sf_device *host, sf_jump_task task, const int32_t *next, const void *weights,
                       uint64_t count, const void *results) {
    claim given = {task, next, weights, results, .count = count}, counting = given;
    counting.task = sf_jump_sums_subtrees(task) ? SF_SUBTREE_SIZES : SF_RANKS;
    __attribute__((cleanup(sf_buffer_free))) sf_buffer terms = {0}, addends = {0};
    if (task != counting.task && !solves(host, counting, &terms))
        return false;
    if (sf_jump_result_type(task) != SF_F64)
        return holds(host, given);
    return sf_buffer_allocate(host, count * sizeof(double), SF_MEMORY_SCATTERED, &addends) ==
               SF_OK &&
           are_errors_in_bounds(host, given, terms.handle, addends.handle);
}

sf_status sf_jump_prove(sf_device *host, sf_jump_task task, const int32_t *next,
                        const void *weights, uint64_t count, const void *results,
                        uint64_t *first_wrong) {
    *first_wrong = count;
    if (!count || sf_jump_is_proved(host, task, next, weights, count, results))
        return SF_OK;
    return sf_jump_compare(task, next, weights, count, results, first_wrong);
}
