/* A test's duty is the branches that no other chosen one takes. It is reduced as far as it keeps
 * those, and is named for them.
 *
 * The tests will run in one process, and so they do here. But one that sets the library's globals
 * gets a process of its own, and comes last in the file. */
#include "unit/shortlist.h"

#include "base/bitset.h"
#include "base/cover.h"
#include "unit/reduce.h"
#include "unit/split.h"
#include "unit/starters.h"

struct candidate {
    byte_array bytes;
    struct failure_plan failures;
    enum rig_manner manner;
};

struct shortlist {
    struct rig *rig;
    ARRAY(struct candidate) candidates;
    struct cover cover; /* The branches of each, in rising order. */
};

/* Such a call can only be for its effect on all that follows. */
static bool sets_globals(const struct api *api, const struct api_function *function)
{
    bool does = function->origin == ORIGIN_HEADER && function->purpose == PURPOSE_call &&
                function->result.type.base == BASE_void && !function->result.type.depth;
    ARRAY_EACH(parameter, function->parameters) {
        const struct api_record *record = &api->records.items[parameter->type.record];
        const enum unit_role role = parameter->rule.role;
        const bool is_written = role == ROLE_fresh || role == ROLE_out || role == ROLE_room ||
                                (role == ROLE_buffer && !parameter->type.is_const);
        does &= role == ROLE_object ? record->is_plain : !is_written;
    }
    return does;
}

/* It reads an id as the driver does. */
static enum rig_manner manner_for(const struct api *api, const byte_array *bytes)
{
    static struct unit_sequence sequence;
    unit_sequence_read(&sequence, bytes->items, bytes->count);
    for (const struct unit_call *call = sequence.calls; call < sequence.calls + sequence.count;
         call++) {
        const struct api_function *best = NULL;
        ARRAY_EACH(each, api->functions)
            if (each->is_chosen &&
                (!best || (uint16_t)(each->id - call->id) < (uint16_t)(best->id - call->id)))
                best = each;
        if (best && sets_globals(api, best))
            return RIG_CLEAN;
    }
    return RIG_QUICK;
}

/* What a clean process is left with may be the globals'. If not, the verifier drops the test. */
static bool is_test(const struct rig *rig)
{
    bool calls_target = false;
    ARRAY_EACH(call, rig->script.calls)
        calls_target |= call->function->is_target;
    return calls_target && rig->run.outcome == OUTCOME_EXIT && rig->script.has_ended &&
           (!rig->script.leaks || rig->manner == RIG_CLEAN);
}

/* A function with no branch counts as one more, past the program's, so that it too is called. */
static void list_branches(const struct rig *rig, index_array *branches)
{
    const struct hit_list hits = rig_hits(rig);
    branches->count = 0;
    for (size_t i = 0; i < hits.count; i++)
        ARRAY_PUSH(*branches, hit_branch(hits.items[i]));
    for (uint32_t i = 0; i < rig->api->functions.count; i++) {
        bool is_called = false;
        ARRAY_EACH(call, rig->script.calls)
            is_called |=
                call->function == &rig->api->functions.items[i] && call->function->is_target;
        if (is_called)
            ARRAY_PUSH(*branches, rig->program.branch_count + i);
    }
}

static bool includes(const index_array *branches, const index_array *wanted)
{
    size_t found = 0;
    ARRAY_EACH(branch, *branches)
        found += found < wanted->count && *branch == wanted->items[found];
    return found == wanted->count;
}

static bool does_duty(const struct rig *rig, const void *duty)
{
    index_array branches = {0};
    list_branches(rig, &branches);
    const bool does = is_test(rig) && includes(&branches, duty);
    ARRAY_FREE(branches);
    return does;
}

static void run_candidate(struct rig *rig, const struct candidate *candidate)
{
    rig->failures = candidate->failures;
    rig_run(rig, &candidate->bytes, candidate->manner);
}

/* It is added only if it could be a test. */
static void add_candidate(struct shortlist *self, const struct sequence *sequence)
{
    struct rig *rig = self->rig;
    const byte_array *bytes = &sequence->bytes;
    struct candidate candidate = {*bytes, sequence->failures, manner_for(rig->api, bytes)};
    struct cover_set set = {0};
    run_candidate(rig, &candidate);
    if (rig->script.leaks && candidate.manner == RIG_QUICK) /* It may only have filled a cache. */
        run_candidate(rig, &candidate);
    if (!is_test(rig))
        return;
    candidate.bytes =
        (byte_array){memory_copy(bytes->items, bytes->count), bytes->count, bytes->count};
    list_branches(rig, &set.members);
    ARRAY_PUSH(self->candidates, candidate);
    ARRAY_PUSH(self->cover.sets, set);
}

/* The search keeps no input for a function whose branches others take for it. So a call of one is
 * tried at places in the tests that there are. */
static void find_caller(struct shortlist *self, const struct api_function *function)
{
    enum { MOST_TRIES = 200 };
    static struct unit_sequence calls;
    const struct rig *rig = self->rig;
    const struct unit_call call = starters_call(function);
    const uint32_t *callers =
        &self->cover
             .holders[rig->program.branch_count + (size_t)(function - rig->api->functions.items)];
    const size_t count = self->candidates.count;
    struct random random = {0};
    struct sequence tried = {0};
    for (size_t i = 0; i < MOST_TRIES && count && !*callers && rig_has_time(rig); i++) {
        const byte_array *bytes = &self->candidates.items[random_below(&random, count)].bytes;
        const size_t added = self->candidates.count;
        unit_sequence_read(&calls, bytes->items, bytes->count);
        unit_sequence_insert(&calls, calls.count - random_below(&random, calls.count / 2 + 1),
                             &call);
        sequence_encode(&calls, &tried.bytes);
        add_candidate(self, &tried);
        ARRAY_EACH(made, rig->script.calls)
            if (made->function == function && self->candidates.count > added && !*callers)
                cover_set_chosen(&self->cover, added, true);
    }
    ARRAY_FREE(tried.bytes);
}

/* Calls that have nothing to do with each other become tests of their own, if those do the duty. */
static void split_candidate(struct shortlist *self, size_t index)
{
    const struct candidate *candidate = &self->candidates.items[index];
    const size_t first_part = self->candidates.count;
    sequence_array parts = {0};
    run_candidate(self->rig, candidate);
    split_sequence(&parts, &candidate->bytes, &self->rig->script);
    for (size_t i = 0; parts.count > 1 && i < parts.count; i++)
        add_candidate(self, &parts.items[i]);
    for (size_t i = first_part; i < self->candidates.count; i++)
        cover_set_chosen(&self->cover, i, true);
    index_array duty = {0};
    cover_list_own(&self->cover, index, &duty);
    if (!duty.count)
        cover_set_chosen(&self->cover, index, false);
    ARRAY_FREE(duty);
    sequences_free(&parts);
}

/* One whose duty is what the library does only once in a process stays as it is. */
static void reduce_candidate(struct shortlist *self, size_t index)
{
    struct rig *rig = self->rig;
    struct candidate *candidate = &self->candidates.items[index];
    index_array duty = {0};
    cover_list_own(&self->cover, index, &duty);
    cover_set_chosen(&self->cover, index, false);
    run_candidate(rig, candidate);
    if (duty.count && does_duty(rig, &duty)) {
        reduce(rig, candidate->manner, &candidate->bytes, does_duty, &duty);
        run_candidate(rig, candidate);
        list_branches(rig, &self->cover.sets.items[index].members);
    }
    if (duty.count)
        cover_set_chosen(&self->cover, index, true);
    ARRAY_FREE(duty);
}

/* As far as there is time. */
static void on_each_chosen(struct shortlist *self, void (*apply)(struct shortlist *, size_t))
{
    for (size_t i = self->candidates.count; i-- > 0 && rig_has_time(self->rig);)
        if (self->cover.sets.items[i].is_chosen)
            apply(self, i);
    cover_prune(&self->cover, self->candidates.count);
}

/* Names */

/* The function that has most of the duty, which is not empty. */
static const char *busiest(const struct rig *rig, const index_array *duty)
{
    const struct program *program = &rig->program;
    const char *best = "";
    uint32_t *counts = memory_new(program->functions.count + 1, sizeof *counts), most = 0;
    ARRAY_EACH(branch, *duty) {
        if (*branch >= program->branch_count) {
            best = most ? best : rig->api->functions.items[*branch - program->branch_count].name;
            break;
        }
        const uint32_t function = program_decision(program, *branch)->function;
        best = ++counts[function] > most ? program->functions.items[function].name : best;
        most = MAX(most, counts[function]);
    }
    free(counts);
    return best;
}

/* One of the library's own, or else the last of the input and the function within. */
static char *name_for(const struct script *script, const char *within, const test_array *tests)
{
    const char *outer = "";
    ARRAY_EACH(call, script->calls)
        if (call->function->origin == ORIGIN_HEADER && strcmp(outer, within) != 0 &&
            (call->position || !*outer || strcmp(call->function->name, within) == 0))
            outer = call->function->name;
    char *name = strcmp(outer, within) == 0 ? memory_format("%s", outer)
                                            : memory_format("%s_%s", outer, within);
    const size_t length = strlen(name);
    size_t count = 1;
    for (char *at = name; (at = strchr(at, '.'));)
        *at = '_';
    ARRAY_EACH(test, *tests)
        count += strncmp(test->name, name, length) == 0 &&
                 test->name[length + strspn(test->name + length, "_0123456789")] == '\0';
    char *numbered = count > 1 ? memory_format("%s_%zu", name, count) : memory_format("%s", name);
    free(name);
    return numbered;
}

static int by_turn(const void *a, const void *b)
{
    const struct unit_test *x = a, *y = b;
    return x->is_last != y->is_last ? x->is_last - y->is_last : strverscmp(x->name, y->name);
}

static void add_test(struct shortlist *self, size_t index, test_array *tests)
{
    const struct candidate *candidate = &self->candidates.items[index];
    struct unit_test test = {.is_last = candidate->manner == RIG_CLEAN};
    index_array duty = {0};
    cover_list_own(&self->cover, index, &duty);
    run_candidate(self->rig, candidate);
    if (is_test(self->rig)) {
        SWAP(test.script, self->rig->script);
        SWAP(test.branches, self->cover.sets.items[index].members);
        test.name = name_for(&test.script, busiest(self->rig, &duty), tests);
        ARRAY_PUSH(*tests, test);
    }
    ARRAY_FREE(duty);
}

void shortlist_make(test_array *tests, struct rig *rig, const sequence_array *sequences)
{
    struct shortlist self = {.rig = rig};
    cover_init(&self.cover, rig->program.branch_count + rig->api->functions.count);
    ARRAY_EACH(sequence, *sequences)
        add_candidate(&self, sequence);
    cover_greedily(&self.cover);
    ARRAY_EACH(function, rig->api->functions)
        if (function->is_target && function->is_chosen)
            find_caller(&self, function);
    cover_prune(&self.cover, self.candidates.count);
    on_each_chosen(&self, split_candidate);
    on_each_chosen(&self, reduce_candidate);
    for (size_t i = 0; i < self.candidates.count; i++) {
        if (self.cover.sets.items[i].is_chosen)
            add_test(&self, i, tests);
        ARRAY_FREE(self.candidates.items[i].bytes);
    }
    if (tests->count)
        qsort(tests->items, tests->count, sizeof *tests->items, by_turn);
    ARRAY_FREE(self.candidates);
    cover_free(&self.cover);
}

uint32_t shortlist_count_branches(const test_array *tests, uint32_t branch_count)
{
    uint64_t *covered = memory_new(bitset_words(branch_count) + 1, sizeof *covered);
    uint32_t count = 0;
    ARRAY_EACH(test, *tests)
        ARRAY_EACH(branch, test->branches)
            count += !test->is_dropped && *branch < branch_count && bitset_add(covered, *branch);
    free(covered);
    return count;
}

void shortlist_free(test_array *tests)
{
    ARRAY_EACH(test, *tests) {
        free(test->name);
        script_free(&test->script);
        ARRAY_FREE(test->branches);
    }
    ARRAY_FREE(*tests);
}
