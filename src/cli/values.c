/* Parses the values of options. Each takes all of its text or none: "10x" is not 10. */
#include "cli/values.h"

#include "protocol/failures.h"
#include "store/heuristic_file.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <strings.h>

enum { MOST_COUNT = 100000, MOST_JOBS = 1000, MEBIBYTE = 1 << 20 };
static const double LONGEST_SECONDS = 1e9;

struct scale {
    const char *suffix;
    double factor;
};

bool value_flag(const char *text, void *field, struct error *err)
{
    (void)text, (void)err;
    *(bool *)field = true;
    return true;
}

bool value_word(const char *text, void *field, struct error *err)
{
    (void)err;
    *(const char **)field = text;
    return true;
}

bool value_words(const char *text, void *field, struct error *err)
{
    (void)err;
    ARRAY_PUSH(*(word_list *)field, text);
    return true;
}

/* A campaign stores its command, so a value has no place there. */
bool value_names(const char *text, void *field, struct error *err)
{
    return (!strpbrk(text, "=, ") ||
            FAIL(err, "give one variable's name alone; its value comes from your environment")) &&
           value_words(text, field, err);
}

static bool parse_whole(const char *text, uint64_t least, uint64_t most, uint64_t *number,
                        struct error *err)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (!isdigit((uint8_t)text[0]) || *end || errno || *number < least || *number > most)
        return FAIL(err, "give a whole number from %" PRIu64 " to %" PRIu64, least, most);
    return true;
}

static bool parse_small(const char *text, uint32_t most, uint32_t *field, struct error *err)
{
    uint64_t number;
    const bool ok = parse_whole(text, 1, most, &number, err);
    *field = (uint32_t)number;
    return ok;
}

bool value_count(const char *text, void *field, struct error *err)
{
    return parse_small(text, MOST_COUNT, field, err);
}

bool value_jobs(const char *text, void *field, struct error *err)
{
    return parse_small(text, MOST_JOBS, field, err);
}

bool value_input_size(const char *text, void *field, struct error *err)
{
    return parse_small(text, MAX_INPUT_SIZE, field, err);
}

bool value_large_count(const char *text, void *field, struct error *err)
{
    return parse_whole(text, 1, INT64_MAX, field, err);
}

bool value_random_seed(const char *text, void *field, struct error *err)
{
    return parse_whole(text, 0, INT64_MAX, field, err);
}

/* A decimal number and one of `units`; 0 if the text is anything else. */
static double parse_quantity(const char *text, const struct scale *units, size_t count)
{
    char *end;
    const double number = strtod(text, &end);
    for (size_t i = 0; end == text + strspn(text, "0123456789.") && i < count; i++)
        if (strcasecmp(end, units[i].suffix) == 0)
            return number * units[i].factor;
    return 0;
}

bool value_duration(const char *text, void *field, struct error *err)
{
    static const struct scale units[] = {{"", 1},   {"ms", 1e-3}, {"s", 1},
                                         {"m", 60}, {"h", 3600},  {"d", 86400}};
    const double seconds = parse_quantity(text, units, LENGTH(units));
    *(double *)field = seconds;
    return (seconds > 0 && seconds <= LONGEST_SECONDS) ||
           FAIL(err, "give a time such as 500ms, 90s, 10m or 2h");
}

bool value_memory(const char *text, void *field, struct error *err)
{
    static const struct scale units[] = {{"K", 0x1p10},  {"M", 0x1p20},  {"G", 0x1p30},
                                         {"KB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30}};
    const double bytes = parse_quantity(text, units, LENGTH(units));
    if (bytes < MEBIBYTE || bytes > 0x1p60)
        return FAIL(err, "give a size of at least 1M, with its unit, such as 512M or 2G");
    *(uint64_t *)field = (uint64_t)bytes;
    return true;
}

bool value_variable(const char *text, void *field, struct error *err)
{
    const size_t length = strcspn(text, ":=/");
    uint32_t size;
    if (length == 0 || text[length] != ':')
        return FAIL(err, "give a variable's name and its size in bytes, such as TERM:16");
    if (!value_input_size(text + length + 1, &size, err))
        return false;
    ARRAY_PUSH(*(variable_list *)field,
               (struct variable){memory_format("%.*s", (int)length, text), size});
    return true;
}

bool value_file(const char *text, void *field, struct error *err)
{
    struct file_list *files = field;
    const char *colon = strrchr(text, ':');
    uint32_t size;
    if (!colon && !isdigit((uint8_t)*text))
        return FAIL(err, "give a size in bytes, or a name and a size, such as old.img:64");
    if (!value_input_size(colon ? colon + 1 : text, colon ? &size : &files->size, err))
        return false;
    if (colon)
        ARRAY_PUSH(files->named,
                   (struct variable){memory_format("%.*s", (int)(colon - text), text), size});
    return true;
}

void variable_list_free(variable_list *variables)
{
    ARRAY_EACH(variable, *variables)
        free(variable->name);
    ARRAY_FREE(*variables);
}

/* Parses each item of a list with commas between. */
static bool parse_each(const char *text, value_parser *parse, void *field, struct error *err)
{
    char *copy = memory_format("%s", text);
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        const char *item = strsep(&rest, ",");
        ok = parse(item + strspn(item, " "), field, err);
    }
    free(copy);
    return ok;
}

void value_add_strategy(struct strategy_list *list, enum strategy_kind strategy)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == strategy)
            return;
    list->items[list->count++] = strategy;
}

static bool parse_strategy(const char *text, void *field, struct error *err)
{
    for (enum strategy_kind kind = 0; kind < STRATEGY_COUNT; kind++) {
        if (strcmp(text, strategy_name(kind)) == 0) {
            value_add_strategy(field, kind);
            return true;
        }
    }
#define X(identifier, name, help) " " name
    return FAIL(err, "there is no strategy \"%s\"; choose from" STRATEGIES(X), text);
#undef X
}

bool value_strategies(const char *text, void *field, struct error *err)
{
    return parse_each(text, parse_strategy, field, err);
}

static bool parse_part(const char *text, void *field, struct error *err)
{
    struct omissions *omitted = field;
#define PART(identifier, name) {name, {.parts = 1u << PART_##identifier}},
#define STAGE(identifier, name, help) {name, {.stages = STAGE_BIT(identifier)}},
    static const struct {
        const char *name;
        struct omissions omissions;
    } rows[] = {PARTS(PART) STAGES(STAGE)};
#undef PART
#undef STAGE
    for (size_t i = 0; i < LENGTH(rows); i++) {
        if (strcmp(text, rows[i].name) == 0) {
            omitted->parts |= rows[i].omissions.parts;
            omitted->stages |= rows[i].omissions.stages;
            return true;
        }
    }
#define X(identifier, name, ...) " " name
    return FAIL(err, "there is no part or stage \"%s\"; choose from" PARTS(X) STAGES(X), text);
#undef X
}

bool value_parts(const char *text, void *field, struct error *err)
{
    return parse_each(text, parse_part, field, err);
}

static bool parse_kind(const char *text, void *field, struct error *err)
{
    for (enum outcome outcome = OUTCOME_CRASH; outcome < OUTCOME_COUNT; outcome++) {
        if (strcmp(text, outcome_name(outcome)) == 0) {
            *(uint32_t *)field |= 1u << outcome;
            return true;
        }
    }
    return FAIL(
        err, "there is no kind \"%s\"; choose from crash hang memory leak difference, or give none",
        text);
}

bool value_kinds(const char *text, void *field, struct error *err)
{
    *(uint32_t *)field = 0;
    return strcmp(text, "none") == 0 || parse_each(text, parse_kind, field, err);
}

static bool parse_failure_kind(const char *text, void *field, struct error *err)
{
    const uint32_t alloc = 1u << FAILURE_alloc, io = ((1u << FAILURE_KIND_COUNT) - 1) & ~alloc;
    const uint32_t kinds = strcmp(text, "alloc") == 0 ? alloc : strcmp(text, "io") == 0 ? io : 0;
    *(uint32_t *)field |= kinds;
    return kinds || FAIL(err, "no calls are named \"%s\"; give alloc, io, or alloc,io", text);
}

bool value_failure_kinds(const char *text, void *field, struct error *err)
{
    return parse_each(text, parse_failure_kind, field, err);
}

bool value_algorithm(const char *text, void *field, struct error *err)
{
    for (enum algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
        if (strcmp(text, learner_algorithm_name(algorithm)) == 0) {
            *(enum algorithm *)field = algorithm;
            return true;
        }
    }
#define X(name, help) " " #name
    return FAIL(err, "there is no such algorithm; choose from" ALGORITHMS(X));
#undef X
}

bool value_format(const char *text, void *field, struct error *err)
{
    for (enum export_format format = 0; format < FORMAT_COUNT; format++) {
        if (strcmp(text, export_infos[format].name) == 0) {
            *(enum export_format *)field = format;
            return true;
        }
    }
#define X(name, is_folder, unit, help) " " #name
    return FAIL(err, "there is no such format; choose from" EXPORT_FORMATS(X));
#undef X
}

static bool names_feature(const char *text, size_t feature)
{
    uint32_t number;
    struct error ignored;
    return strcmp(text, "all") == 0 ||
           strcmp(text, feature < STATIC_FEATURE_COUNT ? "static" : "dynamic") == 0 ||
           heuristic_find_feature(text) == feature ||
           (value_count(text, &number, &ignored) && number == feature + 1);
}

static bool parse_feature(const char *text, void *field, struct error *err)
{
    struct feature_set *features = field;
    bool known = false;
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        if (names_feature(text, i))
            known = features->has[i] = true;
    return known ||
           FAIL(err, "there is no feature \"%s\"; `pathsmith learn --help` lists them", text);
}

bool value_features(const char *text, void *field, struct error *err)
{
    *(struct feature_set *)field = (struct feature_set){0};
    return parse_each(text, parse_feature, field, err);
}
