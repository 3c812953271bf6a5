/* Delta debugging, source by source: drop blocks of halving size, then pieces that can only go
 * whole, and then blank what cannot be dropped. What is left in view is what matters. Marked
 * variables go whole too, and failures one by one. */
#include "triage/shrink.h"

#include "base/hash.h"
#include "base/map.h"
#include "input/failures.h"

enum { LONGEST_PIECE = 32, SHORT_PIECE = 8, SHORT_SOURCE = 64 };
enum { FEW_VARIABLES = 24, LONGEST_STEP = 4 };

struct shrinker {
    struct input *input;
    const struct layout *layout;
    struct property property;
    uint32_t attempts;
    struct map tried; /* The hashes of the candidates. */
    struct input candidate;
    bool has_fixed_count; /* Of many variables, none could be dropped. */
};

enum edit { EDIT_DROP, EDIT_BLANK };

static bool try_candidate(struct shrinker *shrinker)
{
    const struct property *property = &shrinker->property;
    struct input *candidate = &shrinker->candidate;
    if (!shrinker->attempts || input_equals(candidate, shrinker->input) ||
        !map_add(&shrinker->tried, hash_bytes(candidate->items, candidate->count)))
        return false;
    shrinker->attempts--;
    if (!property->holds(property->context, candidate) &&
        !(property->refit && property->refit(property->context, candidate) &&
          property->holds(property->context, candidate)))
        return false;
    input_copy(shrinker->input, candidate);
    return true;
}

static bool try_edit(struct shrinker *shrinker, const struct source *source, enum edit edit,
                     size_t start, size_t size)
{
    struct input *candidate = &shrinker->candidate;
    if (!shrinker->attempts)
        return false;
    input_copy(candidate, shrinker->input);
    input_delete(candidate, source, start, size);
    if (edit == EDIT_BLANK)
        input_insert(candidate, source, start, size, source->kind == SOURCE_VARIABLES ? 0 : '0');
    return try_candidate(shrinker);
}

/* Leaves out an argument that need not be given, and moves the later ones up. */
static bool drop_argument(struct shrinker *shrinker, const struct source *source)
{
    if (source->kind != SOURCE_ARG || !source->rank)
        return false;
    const struct input *input = shrinker->input;
    const struct source *count = source - source->rank, *last = count + input_count(input, count);
    input_copy(&shrinker->candidate, input);
    for (; source < last; source++)
        input_set(&shrinker->candidate, source, input_bytes(input, source + 1),
                  input_length(input, source + 1));
    input_set_count(&shrinker->candidate, count, last->rank - 1);
    return try_candidate(shrinker);
}

/* From the end, where bytes matter least and dropping them moves no others. True if any gave way.
 */
static bool sweep(struct shrinker *shrinker, const struct source *source, enum edit edit)
{
    bool has_changed = false;
    size_t size = input_length(shrinker->input, source);
    for (; size > 0; size = size > 1 ? (size + 1) / 2 : 0)
        for (size_t end = input_length(shrinker->input, source); end && shrinker->attempts;) {
            const size_t part = MIN(size, end);
            end -= part;
            has_changed |= try_edit(shrinker, source, edit, end, part);
        }
    return has_changed;
}

static bool drop_blocks(struct shrinker *shrinker, const struct source *source)
{
    return sweep(shrinker, source, EDIT_DROP);
}

static bool blank_blocks(struct shrinker *shrinker, const struct source *source)
{
    return sweep(shrinker, source, EDIT_BLANK);
}

/* From a byte to the next of its value: a line, a field, or a record with its tag. */
static bool drop_repetitions(struct shrinker *shrinker, const struct source *source)
{
    bool has_changed = false;
    for (size_t start = input_length(shrinker->input, source); start-- > 0;) {
        const uint8_t *piece = input_bytes(shrinker->input, source) + start;
        const size_t rest = input_length(shrinker->input, source) - start;
        const uint8_t *next = rest ? memchr(piece + 1, *piece, rest - 1) : NULL;
        has_changed |= next && try_edit(shrinker, source, EDIT_DROP, start, (size_t)(next - piece));
    }
    return has_changed;
}

/* Records of one size, which halving misses. Trying every offset takes many runs. */
static bool drop_pieces(struct shrinker *shrinker, const struct source *source)
{
    for (size_t size = 2; size <= LONGEST_PIECE; size++) {
        const size_t length = input_length(shrinker->input, source);
        const size_t step = length <= SHORT_SOURCE && size <= SHORT_PIECE ? 1 : size;
        bool has_changed = false;
        for (size_t start = 0; start + size <= input_length(shrinker->input, source);) {
            const bool is_dropped = try_edit(shrinker, source, EDIT_DROP, start, size);
            has_changed |= is_dropped;
            start += is_dropped ? 0 : step;
        }
        if (has_changed)
            return true;
    }
    return false;
}

/* Failures */

static bool try_plan(struct shrinker *shrinker, const struct failure_plan *plan)
{
    input_copy(&shrinker->candidate, shrinker->input);
    input_set_failures(&shrinker->candidate, shrinker->layout, plan);
    return try_candidate(shrinker);
}

/* A lasting one becomes so many single ones, of which later passes drop what they can. */
static bool try_singly(struct shrinker *shrinker, struct failure_plan plan, uint32_t index)
{
    struct failure single = plan.items[index];
    single.lasts = plan.items[index].lasts = false;
    while (!try_plan(shrinker, &plan)) {
        if (plan.count == MOST_FAILURES)
            return false;
        single.ordinal++;
        plan.items[plan.count++] = single;
    }
    return true;
}

static bool drop_failure(struct shrinker *shrinker)
{
    const struct failure_plan plan = input_failures(shrinker->input, shrinker->layout);
    for (uint32_t i = 0; i < plan.count; i++) {
        struct failure_plan fewer = plan;
        memmove(fewer.items + i, fewer.items + i + 1, (--fewer.count - i) * sizeof *plan.items);
        if (try_plan(shrinker, &fewer) || (plan.items[i].lasts && try_singly(shrinker, plan, i)))
            return true;
    }
    return false;
}

/* Marked variables */

static size_t count_variables(const struct shrinker *shrinker)
{
    return shrinker->property.variable_ends ? shrinker->property.variable_ends->count : 0;
}

/* With their count, the end of the last. */
static size_t start_of(const struct shrinker *shrinker, size_t variable)
{
    return MIN(variable ? shrinker->property.variable_ends->items[variable - 1] : 0,
               input_length(shrinker->input, layout_variables(shrinker->layout)));
}

/* Tries to drop `count` of them, at places that are `step` apart. */
static bool drop_runs(struct shrinker *shrinker, size_t count, size_t step)
{
    bool has_changed = false;
    for (size_t end = count_variables(shrinker); end >= count && shrinker->attempts;) {
        const size_t start = start_of(shrinker, end - count);
        const bool is_dropped = try_edit(shrinker, layout_variables(shrinker->layout), EDIT_DROP,
                                         start, start_of(shrinker, end) - start);
        has_changed |= is_dropped;
        end = MIN(end - (is_dropped ? count : step), count_variables(shrinker));
    }
    return has_changed;
}

/* First those that the run has no use for. A few together may be one step of a loop. */
static bool drop_variables(struct shrinker *shrinker)
{
    const size_t all = count_variables(shrinker);
    bool has_changed = all && try_edit(shrinker, layout_variables(shrinker->layout), EDIT_DROP,
                                       start_of(shrinker, all), SIZE_MAX);
    if (shrinker->has_fixed_count)
        return has_changed;
    for (size_t count = all / 2; count > LONGEST_STEP; count /= 2)
        has_changed |= drop_runs(shrinker, count, count);
    for (size_t count = 1;
         count <= (count_variables(shrinker) <= FEW_VARIABLES ? SHORT_PIECE : LONGEST_STEP);
         count++)
        has_changed |=
            drop_runs(shrinker, count, count_variables(shrinker) <= FEW_VARIABLES ? 1 : count);
    shrinker->has_fixed_count = all > FEW_VARIABLES && count_variables(shrinker) == all;
    return has_changed;
}

/* Of one that may be a number, the bytes with the sign of the last; else 0. */
static int64_t value_of(const struct shrinker *shrinker, size_t variable)
{
    const size_t start = start_of(shrinker, variable),
                 size = start_of(shrinker, variable + 1) - start;
    const uint8_t *bytes = input_bytes(shrinker->input, layout_variables(shrinker->layout)) + start;
    int64_t value = size > 1 && size <= sizeof value && bytes[size - 1] > INT8_MAX ? -1 : 0;
    memcpy(&value, bytes, size <= sizeof value ? size : 0);
    return value;
}

static bool try_value(struct shrinker *shrinker, size_t variable, int64_t value)
{
    const size_t start = start_of(shrinker, variable),
                 size = start_of(shrinker, variable + 1) - start;
    input_copy(&shrinker->candidate, shrinker->input);
    input_replace(&shrinker->candidate, layout_variables(shrinker->layout), start, size,
                  (const uint8_t *)&value, MIN(size, sizeof value));
    return size <= sizeof value && try_candidate(shrinker);
}

/* Each comes as near to 0 as a search by halves can bring it. */
static bool lower_variables(struct shrinker *shrinker)
{
    bool has_changed = false;
    for (size_t i = 0; i < count_variables(shrinker); i++) {
        int64_t holds = value_of(shrinker, i), fails = 0, next = holds < 0 ? -1 : 1;
        for (; next != holds && next != fails && holds && shrinker->attempts;
             next = fails + (holds - fails) / 2) {
            const bool does = i < count_variables(shrinker) && try_value(shrinker, i, next);
            *(does ? &holds : &fails) = next;
            has_changed |= does;
        }
    }
    return has_changed;
}

/* A step may be needed only because a later value is 0, as what it leaves behind would be. */
static bool drop_variables_after_raising(struct shrinker *shrinker)
{
    for (size_t i = 0; i < count_variables(shrinker); i++)
        if (!value_of(shrinker, i) && (try_value(shrinker, i, 1) || try_value(shrinker, i, 2)) &&
            drop_variables(shrinker))
            return true;
    return false;
}

typedef bool pass(struct shrinker *shrinker, const struct source *source);

static bool on_each_source(struct shrinker *shrinker, pass *make)
{
    const struct layout *layout = shrinker->layout;
    bool has_changed = false;
    LAYOUT_EACH(source, layout)
        if (source->kind != SOURCE_COUNT && source->kind != SOURCE_FAILURES &&
            input_gives(shrinker->input, source) &&
            source->kind != (make == blank_blocks ? SOURCE_MESSAGES : SOURCE_VARIABLES))
            has_changed |= make(shrinker, source);
    return has_changed;
}

static void make_passes(struct shrinker *shrinker)
{
    while (drop_failure(shrinker) || on_each_source(shrinker, drop_argument) ||
           drop_variables(shrinker) || on_each_source(shrinker, drop_blocks) ||
           on_each_source(shrinker, drop_repetitions) ||
           on_each_source(shrinker, blank_blocks) + lower_variables(shrinker) ||
           on_each_source(shrinker, drop_pieces))
        continue;
}

bool shrink(struct input *input, const struct layout *layout, struct property property,
            uint32_t attempts)
{
    struct shrinker shrinker = {input, layout, property, .attempts = attempts};
    struct input settled = {0};
    do {
        make_passes(&shrinker);
        input_copy(&settled, input);
    } while (count_variables(&shrinker) <= FEW_VARIABLES &&
             drop_variables_after_raising(&shrinker));
    input_copy(input, &settled);
    ARRAY_FREE(settled);
    map_free(&shrinker.tried);
    ARRAY_FREE(shrinker.candidate);
    return shrinker.attempts > 0;
}
