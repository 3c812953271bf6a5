/* Any bytes as a heuristic. One that is accepted must come back the same when it is written out. */
#include "fuzz.h"
#include "store/heuristic_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct heuristic first, second;
    struct saved_model model = {0};
    struct error err;
    if (!heuristic_parse(&first, &model, "fuzz", data, size, &err)) {
        check_refusal(&err);
        saved_model_free(&model);
        return 0;
    }
    json_t *json = heuristic_json(&first, &model);
    char *text = json_dumps(json, 0);
    const bool ok =
        heuristic_parse(&second, &model, "again", (const uint8_t *)text, strlen(text), &err);
    assert(ok && heuristic_hash(&first) == heuristic_hash(&second));
    saved_model_free(&model);
    free(text);
    json_decref(json);
    return 0;
}
