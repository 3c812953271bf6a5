#include "store/differences.h"

#include "triage/difference.h"

#define SETTING_CUT "more differences"

enum { MOST_DIFFERENCES = 50 };

static bool has(json_t *kept, const struct diagnosis *diagnosis)
{
    size_t at_its_place = 0;
    for (void *it = json_object_iter(kept); it; it = json_object_iter_next(kept, it)) {
        const char *fingerprint = json_text_at(json_object_iter_value(it), "fingerprint");
        if (fingerprint && strcmp(fingerprint, diagnosis->fingerprint) == 0)
            return true;
        at_its_place += fingerprint && !strncmp(fingerprint, diagnosis->fingerprint, PLACE_DIGITS);
    }
    return at_its_place >= MOST_AT_A_PLACE;
}

bool differences_have(struct store *store, const struct diagnosis *diagnosis)
{
    json_t *kept = finding_list(store->path, STORE_DIFFERENCES);
    const bool is_known = has(kept, diagnosis),
               is_full = json_object_size(kept) >= MOST_DIFFERENCES;
    if (is_full && !is_known)
        store_set(store, SETTING_CUT, "yes");
    json_decref(kept);
    return is_known || is_full;
}

bool differences_keep(struct store *store, const struct layout *layout, const struct input *found,
                      const struct finding *difference, struct error *err)
{
    if (differences_have(store, &difference->diagnosis))
        return true;
    char name[32], *folder = store_path(store, STORE_DIFFERENCES);
    uint32_t number = 0;
    do
        snprintf(name, sizeof name, STORE_DIFFERENCES "/%03u", ++number);
    while (folder_has(store->path, name));
    const bool ok =
        folder_make(folder, err) &&
        publication_make((struct publication){store, layout, name}, found, difference, err);
    free(folder);
    return ok;
}

static json_t *entry_of(const struct store *store, const char *name, const json_t *difference)
{
    char *path = store_path(store, name);
    const char *location = json_text_at(difference, "location");
    // clang-format off
    json_t *entry = json_pack("{so sO? sO? ss? sO? sO?}",
        "test", json_text(path),
        "what", json_object_get(difference, "detail"),
        "in", json_object_get(difference, "heading"),
        "location", location && strcmp(location, FINDING_UNKNOWN) != 0 ? location : NULL,
        "sides", json_object_get(difference, "sides"),
        "minimised", json_object_get(difference, "minimised"));
    // clang-format on
    free(path);
    return entry;
}

void differences_describe(struct store *store, json_t *overview)
{
    json_t *kept = finding_list(store->path, STORE_DIFFERENCES), *list = json_array();
    char *cut = store_setting(store, SETTING_CUT);
    for (void *it = json_object_iter(kept); it; it = json_object_iter_next(kept, it))
        json_array_append_new(
            list, entry_of(store, json_object_iter_key(it), json_object_iter_value(it)));
    json_object_set_new(overview, "differences", list);
    json_object_set_new(overview, "more_differences", json_boolean(cut));
    free(cut);
    json_decref(kept);
}
