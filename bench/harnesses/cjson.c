/* Parses JSON, prints and minifies it, and patches its first member with the second. */
#include "harness.h"

#if __has_include(<cJSON_Utils.h>)
#include <cJSON_Utils.h>

static void patch(const cJSON *original, cJSON *changes)
{
    cJSON *patched = cJSON_Duplicate(original, 1);
    cJSONUtils_ApplyPatchesCaseSensitive(patched, changes);
    cJSON_Delete(cJSONUtils_GeneratePatchesCaseSensitive(patched, changes));
    cJSON_Delete(cJSONUtils_MergePatchCaseSensitive(patched, changes));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cJSON *json = cJSON_ParseWithLength((const char *)data, size);
    char *text = cJSON_Print(json);
    if (text)
        cJSON_Minify(text);
    cJSON_free(text);
    if (json && json->child && json->child->next)
        patch(json->child, json->child->next);
    cJSON_Delete(json);
    return 0;
}
#endif
