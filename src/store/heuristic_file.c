/* Reads and writes heuristics. The first character tells the two forms apart, not the file's name.
 * A feature that a JSON file leaves out has the weight 0, so files outlive new features. */
#include "store/heuristic_file.h"

#include "base/hash.h"
#include "store/text.h"

#include <ctype.h>
#include <math.h>

enum { PAPER_FEATURE_COUNT = 40 };
static const double LARGEST_WEIGHT = 1e100; /* So that no sum of weights overflows. */

static size_t find_name(const struct feature_info *infos, size_t count, const char *name)
{
    size_t i = 0;
    while (i < count && strcmp(infos[i].name, name) != 0)
        i++;
    return i;
}

size_t heuristic_find_feature(const char *name)
{
    return find_name(feature_infos, FEATURE_COUNT, name);
}

static bool parse_weight(const struct text *text, double *weight, struct error *err)
{
    char *end;
    *weight = strtod(text->word, &end);
    if (*end && strstr(text->next, "\"weights\""))
        return text_fail(text, text->line, err,
                         "\"%.40s\" comes before the JSON; remove all that is outside its braces",
                         text->word);
    if (strchr(text->word, ','))
        return text_fail(text, text->line, err,
                         "\"%.40s\" has a comma; write a decimal point, and one weight a line",
                         text->word);
    if (*end || !(fabs(*weight) <= LARGEST_WEIGHT))
        return text_fail(text, text->line, err,
                         "\"%.40s\" is not a weight; write a finite number such as -0.25",
                         text->word);
    return true;
}

static bool parse_list(struct heuristic *heuristic, struct text *text, struct error *err)
{
    size_t count = 0;
    while (text_next_word(text)) {
        double weight;
        if (!parse_weight(text, &weight, err))
            return false;
        if (count == PAPER_FEATURE_COUNT)
            return text_fail(text, text->line, err, "one weight too many; a list has exactly %d",
                             PAPER_FEATURE_COUNT);
        heuristic->weights[count++] = weight;
    }
    return count == PAPER_FEATURE_COUNT ||
           text_fail(text, text->line, err, "the list ends after %zu weights; it needs exactly %d",
                     count, PAPER_FEATURE_COUNT);
}

/* Jansson keeps no positions, so look for the key in the text. */
static uint32_t line_of_key(const struct text *text, const char *key)
{
    char *quoted = memory_format("\"%s\"", key);
    const char *found = strstr(text->characters, quoted);
    free(quoted);
    return found ? text_line_of(text, found) : 1;
}

static bool read_format(const json_t *root, const struct text *text, struct error *err)
{
    const json_t *format = json_object_get(root, "format");
    if (json_number_value(format) > HEURISTIC_FORMAT)
        return text_fail(text, line_of_key(text, "format"), err,
                         "this is format %g, and this Pathsmith reads format %d; use a newer one",
                         json_number_value(format), HEURISTIC_FORMAT);
    return !format || json_number_value(format) == HEURISTIC_FORMAT ||
           json_number_value(format) == FIRST_HEURISTIC_FORMAT ||
           text_fail(text, line_of_key(text, "format"), err, "\"format\" must be %d or %d",
                     FIRST_HEURISTIC_FORMAT, HEURISTIC_FORMAT);
}

/* "team" is from earlier builds. The others that nothing reads are for people and their editors. */
static bool is_known_key(const char *key)
{
    static const char *const keys[] = {"format",  "weights", "habits", "failure_limit",
                                       "learned", "team",    "name",   "description",
                                       "comment", "note",    "model"};
    for (size_t i = 0; i < LENGTH(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return key[0] == '$';
}

/* Most keys may be left out, so one that is misspelt or misplaced would pass unnoticed. */
static bool check_keys(json_t *root, const struct text *text, struct error *err)
{
    static const char *const settings[] = {"weights", "habits", "failure_limit", "model"};
    for (void *it = json_object_iter(root); it; it = json_object_iter_next(root, it)) {
        const char *key = json_object_iter_key(it);
        if (!is_known_key(key))
            return text_fail(
                text, line_of_key(text, key), err,
                "unknown key \"%.60s\"; a heuristic has \"weights\", and may have "
                "\"habits\", \"failure_limit\", \"model\", \"format\", \"learned\" and \"comment\"",
                key);
    }
    for (size_t i = 0; i < LENGTH(settings); i++)
        if (json_object_get(json_object_get(root, "learned"), settings[i]))
            return text_fail(text, line_of_key(text, "learned"), err,
                             "\"%s\" has no effect inside \"learned\"; move it out", settings[i]);
    return true;
}

static bool read_weights(struct heuristic *heuristic, const json_t *root, const struct text *text,
                         struct error *err)
{
    json_t *weights = json_object_get(root, "weights");
    if (!json_is_object(weights))
        return text_fail(text, line_of_key(text, "weights"), err,
                         "a heuristic needs \"weights\", such as {\"in_main\": 0.3}");
    for (void *it = json_object_iter(weights); it; it = json_object_iter_next(weights, it)) {
        const char *name = json_object_iter_key(it);
        const json_t *weight = json_object_iter_value(it);
        const size_t feature = heuristic_find_feature(name);
        if (feature == FEATURE_COUNT)
            return text_fail(text, line_of_key(text, name), err,
                             "unknown feature \"%.60s\"; `pathsmith learn --help` lists them",
                             name);
        if (!json_is_number(weight) || fabs(json_number_value(weight)) > LARGEST_WEIGHT)
            return text_fail(text, line_of_key(text, name), err,
                             "the weight of %s must be a number such as -0.25", name);
        heuristic->weights[feature] = json_number_value(weight);
    }
    return true;
}

static bool read_habits(struct heuristic *heuristic, const json_t *root, const struct text *text,
                        struct error *err)
{
    json_t *habits = json_object_get(root, "habits");
    if (habits && !json_is_object(habits))
        return text_fail(text, line_of_key(text, "habits"), err,
                         "\"habits\" must be like {\"revisit\": 0.5}");
    for (void *it = json_object_iter(habits); it; it = json_object_iter_next(habits, it)) {
        const char *name = json_object_iter_key(it);
        const json_t *value = json_object_iter_value(it);
        const size_t habit = find_name(habit_infos, HABIT_COUNT, name);
        if (habit == HABIT_COUNT)
            return text_fail(text, line_of_key(text, name), err,
                             "unknown habit \"%.60s\"; remove it", name);
        if (!json_is_number(value) || json_number_value(value) < 0 || json_number_value(value) > 1)
            return text_fail(text, line_of_key(text, name), err,
                             "the habit %s must be a number from 0 to 1", name);
        heuristic->habits[habit] = json_number_value(value);
    }
    return true;
}

static bool read_failure_limit(struct heuristic *heuristic, const json_t *root,
                               const struct text *text, struct error *err)
{
    const json_t *limit = json_object_get(root, "failure_limit");
    if (!limit)
        return true;
    const double value = json_number_value(limit);
    if (!json_is_number(limit) || value != floor(value) || value < 0 || value > UINT32_MAX)
        return text_fail(text, line_of_key(text, "failure_limit"), err,
                         "\"failure_limit\" must be a whole number, or 0 for none");
    heuristic->failure_limit = (uint32_t)value;
    return true;
}

static bool read_model(struct saved_model *model, const json_t *root, const struct text *text,
                       struct error *err)
{
    const json_t *json = json_object_get(root, "model");
    struct error fault = {0};
    return !json || model_from_json(model, json, &fault) ||
           text_fail(text, line_of_key(text, "model"), err, "%s", fault.message);
}

static bool parse_json(struct heuristic *heuristic, struct saved_model *model,
                       const struct text *text, struct error *err)
{
    json_error_t fault;
    json_t *root = json_loads(text->characters, JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        return text_fail(text, (uint32_t)MAX(fault.line, 1), err,
                         "%s; write JSON, with finite weights and decimal points, such as -0.25",
                         fault.text);
    const bool ok =
        read_format(root, text, err) && check_keys(root, text, err) &&
        read_weights(heuristic, root, text, err) && read_habits(heuristic, root, text, err) &&
        read_failure_limit(heuristic, root, text, err) && read_model(model, root, text, err);
    json_decref(root);
    return ok;
}

static bool looks_like_json(const char *characters)
{
    while (isspace((uint8_t)*characters))
        characters++;
    return *characters == '{' || *characters == '[';
}

bool heuristic_parse(struct heuristic *heuristic, struct saved_model *model, const char *name,
                     const uint8_t *bytes, size_t size, struct error *err)
{
    struct heuristic parsed = {.failure_limit = heuristic_builtin.failure_limit};
    struct text text;
    model->bytes.count = 0;
    const bool ok = text_open(&text, name, bytes, size, err) &&
                    (looks_like_json(text.characters) ? parse_json(&parsed, model, &text, err)
                                                      : parse_list(&parsed, &text, err));
    text_close(&text);
    if (ok)
        *heuristic = parsed;
    return ok;
}

bool heuristic_load(struct heuristic *heuristic, struct saved_model *model, const char *path,
                    struct error *err)
{
    byte_array bytes = {0};
    const bool ok =
        (file_read(path, &bytes, err) ||
         FAIL(err, "%s; name a heuristic, such as pathsmith-out/heuristic.json", err->message)) &&
        heuristic_parse(heuristic, model, path, bytes.items, bytes.count, err);
    ARRAY_FREE(bytes);
    return ok;
}

static json_t *by_name(const struct feature_info *infos, const double *values, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, infos[i].name, json_real(values[i]));
    return object;
}

json_t *heuristic_weights_json(const struct heuristic *heuristic)
{
    return by_name(feature_infos, heuristic->weights, FEATURE_COUNT);
}

json_t *heuristic_json(const struct heuristic *heuristic, const struct saved_model *model)
{
    const bool has_model = model && model->bytes.count;
    return json_pack(
        "{si so so so so*}", "format", has_model ? HEURISTIC_FORMAT : FIRST_HEURISTIC_FORMAT,
        "weights", heuristic_weights_json(heuristic), "habits",
        by_name(habit_infos, heuristic->habits, HABIT_COUNT), "failure_limit",
        json_count(heuristic->failure_limit), "model", has_model ? model_json(model) : NULL);
}

bool heuristic_save(const struct heuristic *heuristic, const struct saved_model *model,
                    json_t *learned, const char *path, struct error *err)
{
    json_t *json = heuristic_json(heuristic, model);
    if (learned)
        json_object_set(json, "learned", learned);
    const bool ok = json_write(path, json, err);
    json_decref(json);
    return ok;
}

uint64_t heuristic_hash(const struct heuristic *heuristic)
{
    const uint64_t hash = hash_combine(hash_bytes(heuristic->weights, sizeof heuristic->weights),
                                       hash_bytes(heuristic->habits, sizeof heuristic->habits));
    return hash_combine(hash, heuristic->failure_limit);
}
