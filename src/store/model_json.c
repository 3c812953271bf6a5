#include "store/model_json.h"

#include "mutate/experience.h"

#include <math.h>
#include <stdio.h>

static const double LARGEST_VALUE = 1e15;

static json_t *token_json(struct row token)
{
    char hex[2 * LONGEST_LEARNED_TOKEN + 1] = "";
    for (size_t i = 0; i < MIN(token.name_size, LONGEST_LEARNED_TOKEN); i++)
        sprintf(hex + 2 * i, "%02x", (uint8_t)token.name[i]);
    return json_string(hex);
}

static json_t *values_json(struct row row)
{
    json_t *values = json_array();
    for (uint32_t i = 0; i < row.count; i++)
        json_array_append_new(values, json_rounded(row.values[i]));
    return values;
}

json_t *model_json(const struct saved_model *model)
{
    json_t *rows = json_object(), *tokens = json_array();
    for (struct row row = {0}; saved_model_next(model, &row);) {
        if (row.count)
            json_object_set_new(rows, row.name, values_json(row));
        else
            json_array_append_new(tokens, token_json(row));
    }
    return json_pack("{so so}", "rows", rows, "tokens", tokens);
}

static bool read_row(struct saved_model *model, const char *name, const json_t *json,
                     struct error *err)
{
    const size_t count = json_array_size(json);
    const bool are_counts = strncmp(name, "odds/", strlen("odds/")) == 0;
    float *values = memory_new(count, sizeof *values);
    bool ok = count > 0;
    for (size_t i = 0; ok && i < count; i++) {
        const double value = json_number_value(json_array_get(json, i));
        ok = json_is_number(json_array_get(json, i)) && fabs(value) <= LARGEST_VALUE &&
             (value >= 0 || !are_counts);
        values[i] = ok ? (float)value : 0;
    }
    if (ok)
        saved_model_add_named(model, name, values, count);
    free(values);
    return ok || FAIL(err, "the row \"%.80s\" must be a list of numbers, such as %s", name,
                      are_counts ? "[3, 1200]" : "[0.5, -1]");
}

static bool read_token(struct saved_model *model, const json_t *json, struct error *err)
{
    const char *hex = json_string_value(json);
    const size_t digits = json_string_length(json);
    char bytes[LONGEST_LEARNED_TOKEN];
    if (!digits || digits % 2 || digits > 2 * sizeof bytes ||
        strspn(hex, "0123456789abcdefABCDEF") != digits)
        return FAIL(err, "a token must be 1 to %zu bytes in hexadecimal, such as \"3c21\"",
                    sizeof bytes);
    for (size_t i = 0; i < digits; i += 2)
        bytes[i / 2] = (char)strtoul((const char[]){hex[i], hex[i + 1], '\0'}, NULL, 16);
    saved_model_add(model, (struct row){bytes, .name_size = (uint32_t)digits / 2});
    return true;
}

bool model_from_json(struct saved_model *model, const json_t *json, struct error *err)
{
    json_t *rows = json_object_get(json, "rows"), *tokens = json_object_get(json, "tokens");
    if (!json_is_object(json) ||
        json_object_size(json) != (size_t)json_is_object(rows) + (size_t)json_is_array(tokens))
        return FAIL(err, "\"model\" may have only an object \"rows\" and a list \"tokens\"");
    for (void *it = json_object_iter(rows); it; it = json_object_iter_next(rows, it))
        if (!read_row(model, json_object_iter_key(it), json_object_iter_value(it), err))
            return false;
    for (size_t i = 0; i < json_array_size(tokens); i++)
        if (!read_token(model, json_array_get(tokens, i), err))
            return false;
    return true;
}
