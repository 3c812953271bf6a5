/* A finding is mended if all its inputs end well. One that now goes wrong in another way is not:
 * the line that was edited may still be at fault. */
#include "cli/earlier.h"

#include "cli/initial.h"
#include "concolic/negation.h"
#include "protocol/failures.h"
#include "store/heuristic_file.h"
#include "store/test.h"

#include <inttypes.h>

static bool add_input(struct earlier_finding *finding, const char *path,
                      const struct layout *layout, uint64_t random_seed, struct error *err)
{
    struct input input = {0};
    bool is_whole = true;
    input_randomise(&input, layout, &(struct random){random_seed});
    const bool ok = initial_read_test(&input, layout, path, &is_whole, err);
    finding->proves_nothing |=
        !is_whole || (folder_has(path, FAILURES_NAME) && !layout_failures(layout));
    ARRAY_PUSH(finding->inputs, input);
    return ok;
}

static bool add_inputs(struct earlier_finding *finding, const char *folder,
                       const struct layout *layout, uint64_t random_seed, struct error *err)
{
    string_array names = {0};
    bool ok =
        add_input(finding, folder, layout, random_seed, err) && folder_list(folder, &names, err);
    ARRAY_EACH(name, names) {
        char *path = folder_join(folder, *name);
        ok = ok && (!test_exists(path) || add_input(finding, path, layout, random_seed, err));
        free(path);
    }
    strings_free(&names);
    return ok;
}

static bool add_findings(struct earlier *earlier, const char *out, const char *folder,
                         const struct layout *layout, uint64_t random_seed, struct error *err)
{
    json_t *findings = finding_list(out, folder);
    bool ok = true;
    for (void *it = json_object_iter(findings); ok && it;
         it = json_object_iter_next(findings, it)) {
        json_t *stored = json_object_iter_value(it);
        if (finding_is(stored, OUTCOME_DIFFERENCE))
            continue;
        char *path = folder_join(out, json_object_iter_key(it));
        struct earlier_finding finding = {finding_brief(stored, path), json_incref(stored),
                                          .was_mended = strcmp(folder, STORE_MENDED) == 0,
                                          .proves_nothing = json_flag_at(stored, "examined") &&
                                                            !json_flag_at(stored, "confirmed")};
        ok = add_inputs(&finding, path, layout, random_seed, err) &&
             test_read(&finding.test, path, err);
        ARRAY_PUSH(earlier->findings, finding);
        free(path);
    }
    json_decref(findings);
    return ok;
}

bool earlier_load(struct earlier *earlier, const word_list *paths, const struct layout *layout,
                  uint64_t random_seed, struct error *err)
{
    ARRAY_EACH(path, *paths)
        if (store_exists(*path) &&
            !(add_findings(earlier, *path, STORE_FINDINGS, layout, random_seed, err) &&
              add_findings(earlier, *path, STORE_UNCONFIRMED, layout, random_seed, err) &&
              add_findings(earlier, *path, STORE_MENDED, layout, random_seed, err)))
            return false;
    return true;
}

void earlier_free(struct earlier *earlier)
{
    ARRAY_EACH(finding, earlier->findings) {
        ARRAY_EACH(input, finding->inputs)
            ARRAY_FREE(*input);
        ARRAY_FREE(finding->inputs);
        test_release(&finding->test);
        json_decref(finding->json);
        json_decref(finding->stored);
    }
    ARRAY_FREE(earlier->findings);
}

static void insert_initial(struct subject *subject, size_t position, const struct input *input)
{
    struct input copy = {0};
    ARRAY_ASSIGN(copy, input->items, input->count);
    ARRAY_PUSH(subject->initial, copy);
    struct input *slot = subject->initial.items + position;
    memmove(slot + 1, slot, (subject->initial.count - 1 - position) * sizeof *slot);
    *slot = copy;
}

/* `id` is that of the finding that it is now, or 0. */
static void put_verdict(json_t *json, struct results *results, uint32_t id, bool is_known)
{
    char *name = id ? results_finding_name(results, id) : NULL;
    char *path = name ? store_path(results->store, name) : NULL;
    json_object_set_new(json, "mended", id || is_known ? json_boolean(!id) : json_null());
    json_object_set_new(json, "now", json_text(path));
    free(path);
    free(name);
}

/* So its input passes down a row of campaigns, whatever their sources, and into every suite. */
static bool keep_mended(const struct earlier_finding *finding, const struct campaign *campaign,
                        struct error *err)
{
    char *folder = memory_format("%s/" STORE_MENDED "/%08" PRIx32, campaign->store->path,
                                 (uint32_t)test_hash(&finding->test));
    char *account = folder_join(folder, FINDING_FILE);
    bool ok = folder_make(folder, err) && json_write(account, finding->stored, err);
    ARRAY_EACH(file, finding->test.files) {
        char *path = folder_join(folder, file->name);
        ok = ok && file_write(path, file->bytes.items, file->bytes.count, err);
        free(path);
    }
    free(account);
    free(folder);
    return ok;
}

bool earlier_review(const struct earlier *earlier, struct review *review, struct subject *subject,
                    json_t *report, struct error *err)
{
    json_t *list = json_array();
    json_object_set_new(report, "earlier_findings", list);
    size_t inserted = 0;
    ARRAY_EACH(finding, earlier->findings) {
        uint32_t id = 0;
        bool is_known = !finding->proves_nothing;
        ARRAY_EACH(input, finding->inputs) {
            struct review_result result;
            if (!review_input(review, input, &result, err))
                return false;
            id = id ? id : result.finding_id;
            is_known &= result.is_given;
            if (subject && !outcome_ran_away(result.outcome))
                insert_initial(subject, inserted++, input);
        }
        put_verdict(finding->json, &review->campaign->results, id, is_known);
        if (id || !finding->was_mended)
            json_array_append(list, finding->json);
        if (!id && (is_known || finding->was_mended) &&
            !keep_mended(finding, review->campaign, err))
            return false;
    }
    return true;
}

void earlier_reconsider(const struct earlier *earlier, const json_t *findings)
{
    ARRAY_EACH(finding, earlier->findings) {
        for (size_t i = 0; i < json_array_size(findings); i++) {
            const json_t *found = json_array_get(findings, i);
            if (!json_object_get(finding->stored, FINDING_FAILED_CALLS) ||
                json_is_false(json_object_get(finding->json, "mended")) ||
                !json_equal(json_object_get(finding->json, "fingerprint"),
                            json_object_get(found, "fingerprint")))
                continue;
            json_object_set_new(finding->json, "mended", json_false());
            json_object_set(finding->json, "now", json_object_get(found, "test"));
        }
    }
}

bool earlier_inherit(const char *out, struct heuristic *heuristic, struct saved_model *model,
                     struct error *err)
{
    if (!store_exists(out) || !folder_has(out, STORE_HEURISTIC))
        return true;
    char *path = folder_join(out, STORE_HEURISTIC);
    struct heuristic its_heuristic;
    struct saved_model its_model = {0};
    const bool ok = heuristic_load(&its_heuristic, &its_model, path, err);
    if (ok && heuristic_hash(heuristic) == heuristic_hash(&heuristic_builtin))
        *heuristic = its_heuristic;
    if (ok && !model->bytes.count)
        SWAP(*model, its_model);
    saved_model_free(&its_model);
    free(path);
    return ok;
}
