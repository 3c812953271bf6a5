#include "unit/rules.h"

#include "report/memstream.h"
#include "store/text.h"

#include <errno.h>
#include <inttypes.h>

enum { RULES_FORMAT = 1 };

#define X(name, help) #name,
const char *const role_names[ROLE_COUNT] = {UNIT_ROLES(X)};
static const char *const purpose_names[PURPOSE_COUNT] = {PURPOSES(X)};
#undef X

/* X(word, field, what it says) */
#define FLAGS(X)                                                                                \
    X("nullable", is_nullable, "it is sometimes a null pointer")                                \
    X("kept", is_kept, "another argument holds it from then on, so nothing may yet")            \
    X("shared", is_shared, "the call's objects refer to it from then on, and so are only read") \
    X("borrowed", is_borrowed, "what it gives is never destroyed")

/* Writing */

static void put_legend(FILE *out)
{
    fputs("# How Pathsmith uses this library. Correct any line, and run the same command with\n"
          "# --resume; or keep the lines that you have changed in a file for --rules.\n#\n"
          "# FUNCTION PURPOSE\n",
          out);
#define X(name, help) fprintf(out, "#   %-10s %s\n", #name, help);
    PURPOSES(X)
    fputs("# FUNCTION PARAMETER ROLE [FLAGS], or FUNCTION result [borrowed]\n", out);
    UNIT_ROLES(X)
#undef X
    fputs("# Flags\n", out);
#define X(word, field, help) fprintf(out, "#   %-10s %s\n", word, help);
    FLAGS(X)
#undef X
    fprintf(out,
            "# STRUCT.new and STRUCT.set stand for giving values to its members.\n\nformat %d\n",
            RULES_FORMAT);
}

static void put_rule(FILE *out, const struct api_function *function,
                     const struct parameter *parameter)
{
    const struct rule *rule = &parameter->rule;
    fprintf(out, "%s %s", function->name, parameter->name);
    if (parameter != &function->result)
        fprintf(out, " %s", role_names[rule->role]);
    if (rule->partner != UNIT_NONE)
        fprintf(out, "%s %s", rule->role == ROLE_object ? " within" : "",
                function->parameters.items[rule->partner].name);
    if (rule->has_range)
        fprintf(out, " %" PRId64 "..%" PRId64, rule->low, rule->high);
#define X(word, field, help) fputs(rule->field ? " " word : "", out);
    FLAGS(X)
#undef X
    putc('\n', out);
}

bool rules_save(const struct api *api, const char *path, struct error *err)
{
    struct memstream file;
    FILE *out = memstream_open(&file);
    put_legend(out);
    ARRAY_EACH(function, api->functions) {
        if (function->obstacle || function->origin == ORIGIN_HELPER)
            continue;
        fprintf(out, "\n%s %s\n", function->name, purpose_names[function->purpose]);
        ARRAY_EACH(parameter, function->parameters)
            put_rule(out, function, parameter);
        if (function->result.rule.is_borrowed)
            put_rule(out, function, &function->result);
    }
    char *text = memstream_take(&file);
    const bool ok = file_write(path, text, file.size, err);
    free(text);
    return ok;
}

/* Reading */

struct line {
    const struct text *text;
    uint32_t number;
    string_array words;
    struct api_function *function;
    struct error *err;
};

#define COMPLAIN(line, ...) text_fail((line)->text, (line)->number, (line)->err, __VA_ARGS__)

static int32_t index_of(const char *word, const char *const *names, int32_t count)
{
    while (count-- > 0 && strcmp(names[count], word) != 0)
        continue;
    return count;
}

static bool find_parameter(const struct line *line, size_t word, int32_t *index)
{
    const char *name = word < line->words.count ? line->words.items[word] : "";
    for (*index = 0; (size_t)*index < line->function->parameters.count; ++*index)
        if (strcmp(line->function->parameters.items[*index].name, name) == 0)
            return true;
    return COMPLAIN(line, "%s has no parameter \"%s\"", line->function->name, name);
}

static bool read_range(const char *word, struct rule *rule)
{
    char *end;
    errno = 0;
    rule->low = rule->high = strtoll(word, &end, 0);
    if (end > word && strncmp(end, "..", 2) == 0 && end[2])
        rule->high = strtoll(end + 2, &end, 0);
    return rule->has_range = !errno && !*end && rule->low <= rule->high;
}

static bool read_details(const struct line *line, size_t at, const struct c_type *type,
                         struct rule *rule)
{
    for (; at < line->words.count; at++) {
        const char *word = line->words.items[at];
#define X(name, field, help)       \
    if (strcmp(word, name) == 0) { \
        rule->field = true;        \
        continue;                  \
    }
        FLAGS(X)
#undef X
        if (rule->role == ROLE_object && strcmp(word, "within") == 0) {
            if (!find_parameter(line, ++at, &rule->partner))
                return false;
        } else if (rule->role != ROLE_number || type->base != BASE_integer ||
                   !read_range(word, rule)) {
            return COMPLAIN(line, "\"%s\" is no flag, and no range of an integer such as 0..9",
                            word);
        }
    }
    return type->depth || !rule->is_nullable || COMPLAIN(line, "only a pointer can be null");
}

static bool read_rule(const struct line *line)
{
    struct parameter *result = &line->function->result;
    struct rule rule = {.partner = UNIT_NONE, .is_given = true};
    int32_t index;
    if (!find_parameter(line, 1, &index)) {
        rule.role = result->rule.role;
        result->rule = rule;
        return strcmp(line->words.items[1], "result") == 0 &&
               read_details(line, 2, &result->type, &result->rule);
    }
    struct parameter *parameter = &line->function->parameters.items[index];
    const char *word = line->words.count > 2 ? line->words.items[2] : "";
    const int32_t role = index_of(word, role_names, ROLE_COUNT);
    if (role < 0)
        return COMPLAIN(line, "\"%s\" is no role; the head of a written file lists them", word);
    rule.role = (enum unit_role)role;
    if (rule.role != parameter->rule.role && !api_role_fits(rule.role, &parameter->type))
        return COMPLAIN(line, "the role %s does not fit a %s", word, parameter->type.spelling);
    if ((unit_is_measure(rule.role) && !find_parameter(line, 3, &rule.partner)) ||
        !read_details(line, unit_is_measure(rule.role) ? 4 : 3, &parameter->type, &rule))
        return false;
    parameter->rule = rule;
    return rule.role != ROLE_object || rule.partner < index ||
           COMPLAIN(line, "an object can only be within an earlier parameter");
}

static bool read_line(const struct api *api, struct line *line)
{
    char *const *words = line->words.items;
    if (line->words.count == 2 && strcmp(words[0], "format") == 0 && !api_find(api, words[0]))
        return strtol(words[1], NULL, 10) == RULES_FORMAT ||
               COMPLAIN(line, "format %s is not known; use a later Pathsmith", words[1]);
    if (!(line->function = api_find(api, words[0])))
        return COMPLAIN(line, "the headers declare no function %s; delete its lines", words[0]);
    if (line->words.count == 1)
        return COMPLAIN(line, "a purpose or a parameter must follow %s", words[0]);
    const int32_t purpose = index_of(words[1], purpose_names, PURPOSE_COUNT);
    if (purpose < 0 || line->words.count > 2)
        return read_rule(line);
    line->function->purpose = (enum purpose)purpose;
    return true;
}

bool rules_load(struct api *api, const char *path, struct error *err)
{
    byte_array bytes = {0};
    struct text text = {0};
    struct line line = {&text, .err = err};
    bool ok = file_read(path, &bytes, err) && text_open(&text, path, bytes.items, bytes.count, err);
    for (bool has_word = ok && text_next_word(&text); ok && has_word;) {
        for (line.number = text.line; has_word && text.line == line.number;
             has_word = text_next_word(&text))
            ARRAY_PUSH(line.words, memory_format("%s", text.word));
        ok = read_line(api, &line);
        strings_free(&line.words);
    }
    text_close(&text);
    ARRAY_FREE(bytes);
    return ok;
}
