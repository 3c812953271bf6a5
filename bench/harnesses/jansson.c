/* Parses JSON, looks up each member, compares it with a copy, and writes it in two styles. */
#include "harness.h"

#if __has_include(<jansson.h>)
#include <jansson.h>
#include <stdlib.h>

static void walk(json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        walk(json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        walk(json_object_get(value, json_object_iter_key(at)));
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    json_object_seed(1); /* By default it is random, and runs would not repeat. */
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    json_error_t error;
    json_t *value = json_loadb((const char *)data, size,
                               JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    if (!value) {
        SHOW(&error, offsetof(json_error_t, source)); /* Its place. */
        (void)shown(error.text);
        return 0;
    }
    walk(value);
    json_t *copy = json_deep_copy(value);
    if (copy && !json_equal(value, copy))
        abort();
    free(shown(json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT)));
    free(shown(
        json_dumps(copy, JSON_ENCODE_ANY | JSON_INDENT(2) | JSON_SORT_KEYS | JSON_ENSURE_ASCII)));
    json_decref(copy);
    json_decref(value);
    return 0;
}
#endif
