#include "report/advice.h"

#include "base/map.h"
#include "base/path.h"
#include "protocol/failures.h"

#include <assert.h>
#include <unistd.h>

enum { MOST_ADVICE = 6 };

#define ADVISED_TIME "1m"
#define ADVISED_ARGUMENTS "@args:3:24"

/* Blockers that one step would open. */
struct obstacle {
    uint32_t branch; /* The one that hides most. */
    uint32_t count, hidden;
};

typedef ARRAY(struct obstacle) obstacle_array;

struct adviser {
    const struct report_model *report;
    const struct listing *listing;
    const struct reasons *reasons;
    const struct blockers *blockers;
    const struct place *
        *targets;      /* For each blocker, the nearest line behind it that has not run. */
    uint32_t last_out; /* The number of the output folder that was last suggested. */
};

/* Steps */

enum step {
    STEP_STEER,
    STEP_CONTINUE, /* There is no line to steer to. */
    STEP_FAIL_ALLOCATIONS,
    STEP_FAIL_IO,
    STEP_VARY_ARGUMENTS,
    STEP_SET_UP,
    STEP_INSTRUMENT,
};

static bool asks_surroundings(const struct report_model *report, uint32_t branch)
{
    static const char *const askers[] = {"getenv", "secure_getenv", "access",
                                         "stat",   "lstat",         "isatty"};
    const struct place_span origins = report->sources.origins[branch / 2];
    for (size_t i = 0; origins.count && origins.items->callee && i < LENGTH(askers); i++)
        if (strcmp(origins.items->callee, askers[i]) == 0)
            return true;
    return false;
}

/* What the campaign has tried already is not suggested. */
static enum step step_for(const struct adviser *adviser, uint32_t branch)
{
    const struct report_model *report = adviser->report;
    const struct layout *layout = &report->request.command->layout;
    const bool is_io = report->sources.wordings[branch / 2].flags & WORDING_OF_IO;
    const uint32_t failing = layout_failures(layout) ? layout_failures(layout)->failing_kinds : 0;
    const enum reason reason = adviser->reasons->explanations[branch].reason;
    if (reason == REASON_fallible && !(failing >> (is_io ? FAILURE_open : FAILURE_alloc) & 1))
        return is_io ? STEP_FAIL_IO : STEP_FAIL_ALLOCATIONS;
    if ((reason == REASON_concrete || reason == REASON_indirect) &&
        asks_surroundings(report, branch))
        return STEP_SET_UP;
    if (reason == REASON_concrete)
        return !layout_find(layout, SOURCE_COUNT) &&
                       program_find_main(&report->program) != NOT_IN_PROGRAM
                   ? STEP_VARY_ARGUMENTS
                   : STEP_SET_UP;
    return reason == REASON_lost      ? STEP_INSTRUMENT
           : adviser->targets[branch] ? STEP_STEER
                                      : STEP_CONTINUE;
}

static json_t *step_json(const struct adviser *adviser, uint32_t branch)
{
    static const char *const steps[] = {
        [STEP_STEER] = "Steer the search there.",
        [STEP_CONTINUE] = "Search for longer.",
        [STEP_FAIL_ALLOCATIONS] = "Let allocations fail.",
        [STEP_FAIL_IO] = "Let input and output fail.",
        [STEP_VARY_ARGUMENTS] = "Let the search choose some arguments.",
        [STEP_SET_UP] = "Make what it tests an input: with --env, with --file, or in the harness.",
        [STEP_INSTRUMENT] =
            "Add a seed that passes the condition, or build with pathsmith-cc what is called as ",
    };
    static const char *const alternatives[REASON_COUNT] = {
        [REASON_indirect] = " Or add a seed that uses this feature, or an option that sets it.",
        [REASON_unsatisfiable] =
            " Or allow a longer input, or add a seed that comes by another path.",
        [REASON_gave_up] = " Or add a seed that passes the condition.",
        [REASON_diverges] = " Or build more of the program with pathsmith-cc.",
    };
    const struct explanation *explanation = &adviser->reasons->explanations[branch];
    const enum step step = step_for(adviser, branch);
    const char *more = step == STEP_INSTRUMENT ? adviser->reasons->losses.items[explanation->loss]
                       : step == STEP_STEER    ? alternatives[explanation->reason]
                                               : NULL;
    char *text = memory_format("%s%s", steps[step], more ? more : "");
    json_t *json = json_text(text);
    free(text);
    return json;
}

/* Commands */

/* The caller frees it. */
static char *location_of(const struct adviser *adviser, uint32_t file, uint32_t line)
{
    const struct listed_file *listed = &adviser->listing->files[file];
    uint32_t found;
    const bool is_unique = source_map_find_end(&adviser->report->sources, listed->name, &found);
    return memory_format("%s:%u", is_unique ? listed->name : listed->file->path, line);
}

static void find_targets(struct adviser *adviser)
{
    adviser->targets = memory_new(adviser->report->program.branch_count, sizeof *adviser->targets);
    ARRAY_EACH(branch, adviser->blockers->order) {
        const struct place_span stretch = adviser->report->sources.stretches[*branch];
        const uint32_t blocker = adviser->blockers->of[*branch];
        for (size_t i = 0;
             blocker != BEHIND_POINTER && !adviser->targets[blocker] && i < stretch.count; i++)
            if (listing_state(adviser->listing, stretch.items[i].file, stretch.items[i].line) ==
                LINE_MISSED)
                adviser->targets[blocker] = &stretch.items[i];
    }
}

static void add_words(json_t *command, const char *const *words)
{
    for (; *words; words++)
        json_array_append_new(command, json_text(*words));
}

#define ADD_WORDS(command, ...) add_words(command, (const char *const[]){__VA_ARGS__, NULL})

static void add_folders(json_t *command, struct adviser *adviser)
{
    const struct report_request *request = &adviser->report->request;
    char *way = path_relative(request->out, request->folder), *next = NULL;
    const char *out = path_is_within(request->out, request->folder) && way[1] && way[2] != '-'
                          ? way + 2
                          : request->out;
    do {
        free(next);
        next = memory_format("%s-%u", out, ++adviser->last_out);
    } while (access(next, F_OK) == 0);
    ADD_WORDS(command, "-i", out, "-o", next);
    free(next);
    free(way);
}

static json_t *command_json(struct adviser *adviser, uint32_t branch)
{
    const struct report_request *request = &adviser->report->request;
    const enum step step = step_for(adviser, branch);
    if (step == STEP_SET_UP)
        return json_null();
    json_t *command = json_pack("[ssss]", "pathsmith", "run", "-t", ADVISED_TIME);
    const struct place *place =
        step == STEP_STEER || step == STEP_INSTRUMENT ? adviser->targets[branch] : NULL;
    char *target = place ? location_of(adviser, place->file, place->line) : NULL;
    if (target)
        ADD_WORDS(command, "--target", target);
    if (step == STEP_FAIL_ALLOCATIONS || step == STEP_FAIL_IO)
        ADD_WORDS(command, "--fail", step == STEP_FAIL_IO ? "io" : "alloc");
    add_folders(command, adviser);
    add_words(command, request->setup);
    ADD_WORDS(command, "--", request->program[0],
              step == STEP_VARY_ARGUMENTS ? ADVISED_ARGUMENTS : NULL);
    add_words(command, request->program + 1);
    free(target);
    return command;
}

/* The list */

static int most_hidden_first(const void *a, const void *b)
{
    const struct obstacle *x = a, *y = b;
    return x->hidden != y->hidden  ? (x->hidden < y->hidden ? 1 : -1)
           : x->branch < y->branch ? -1
                                   : 1;
}

static obstacle_array list_obstacles(const struct adviser *adviser)
{
    const struct blockers *blockers = adviser->blockers;
    uint32_t *hidden = memory_new(adviser->report->program.branch_count, sizeof *hidden);
    struct map by_step = {0}; /* Each holds one more than its index. */
    obstacle_array obstacles = {0};
    ARRAY_EACH(branch, blockers->order)
        if (blockers->of[*branch] != BEHIND_POINTER)
            hidden[blockers->of[*branch]]++;
    ARRAY_EACH(branch, blockers->order) {
        if (blockers->of[*branch] != *branch)
            continue;
        const enum step step = step_for(adviser, *branch);
        const uint32_t detail =
            step == STEP_STEER ? *branch : adviser->reasons->explanations[*branch].loss;
        uint64_t *index = map_insert(&by_step, (uint64_t)step << 32 | detail);
        if (!*index) {
            ARRAY_PUSH(obstacles, (struct obstacle){.branch = *branch});
            *index = obstacles.count;
        }
        assert(obstacles.items);
        struct obstacle *obstacle = &obstacles.items[*index - 1];
        obstacle->branch = hidden[*branch] > hidden[obstacle->branch] ? *branch : obstacle->branch;
        obstacle->hidden += hidden[*branch];
        obstacle->count++;
    }
    if (obstacles.count)
        qsort(obstacles.items, obstacles.count, sizeof *obstacles.items, most_hidden_first);
    map_free(&by_step);
    free(hidden);
    return obstacles;
}

static json_t *obstacle_json(struct adviser *adviser, const struct obstacle *obstacle)
{
    const struct report_model *report = adviser->report;
    const uint32_t branch = obstacle->branch;
    const struct explanation *explanation = &adviser->reasons->explanations[branch];
    const struct reason_info *reason = &reason_infos[explanation->reason];
    char *location = location_of(adviser, report->sources.decision_files[branch / 2],
                                 report->sources.wordings[branch / 2].line);
    char *outcome = report_model_outcome(report, branch);
    const uint32_t function = program_decision(&report->program, branch)->function;
    // clang-format off
    json_t *json = json_pack("{so so so so so so ss ss sb so so so}",
        "location", json_text(location),
        "function", json_text(report->program.functions.items[function].name),
        "outcome", json_text(outcome),
        "address", json_sprintf("#branch-%u", branch),
        "hidden", json_count(obstacle->hidden),
        "alike", json_count(obstacle->count - 1),
        "reason", reason->name,
        "why", reason->label,
        "provisional", explanation->is_provisional,
        "step", step_json(adviser, branch),
        "command", command_json(adviser, branch),
        "folder", json_text(report->request.folder));
    // clang-format on
    free(outcome);
    free(location);
    return json;
}

json_t *advice_json(const struct report_model *report, const struct listing *listing,
                    const struct reasons *reasons, const struct blockers *blockers)
{
    struct adviser adviser = {report, listing, reasons, blockers, .last_out = 1};
    find_targets(&adviser);
    obstacle_array obstacles = list_obstacles(&adviser);
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(obstacles.count, MOST_ADVICE); i++)
        json_array_append_new(list, obstacle_json(&adviser, &obstacles.items[i]));
    ARRAY_FREE(obstacles);
    free(adviser.targets);
    return list;
}
