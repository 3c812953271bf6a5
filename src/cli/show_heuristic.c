/* Shows a heuristic as the paper's Tables 8 and 9 do: by its strongest features of either sign. */
#include "cli/show_heuristic.h"

#include "cli/show_model.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "store/heuristic_file.h"

enum { STRONGEST = 10 };

struct ranked {
    size_t feature;
    double strength;
};

static int strongest_first(const void *a, const void *b)
{
    const struct ranked *x = a, *y = b;
    if (x->strength != y->strength)
        return x->strength > y->strength ? -1 : 1;
    return x->feature < y->feature ? -1 : 1;
}

static void print_strongest(const struct heuristic *heuristic, double sign, const char *title)
{
    struct ranked ranking[FEATURE_COUNT];
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        ranking[i] = (struct ranked){i, sign * heuristic->weights[i]};
    qsort(ranking, FEATURE_COUNT, sizeof *ranking, strongest_first);
    puts(title);
    if (ranking[0].strength <= 0)
        puts("  (no feature)");
    for (size_t i = 0; i < STRONGEST && ranking[i].strength > 0; i++) {
        const struct feature_info *info = &feature_infos[ranking[i].feature];
        printf("  %+6.2f  %s (%s)\n", heuristic->weights[ranking[i].feature], info->help,
               info->name);
    }
}

static void print_habits(const struct heuristic *heuristic)
{
    const char *title = "\nIts habits, from 0 to 1:\n";
    for (size_t i = 0; i < HABIT_COUNT; i++) {
        if (heuristic->habits[i] == 0)
            continue;
        printf("%s  %6.2f  %s (%s)\n", title, heuristic->habits[i], habit_infos[i].help,
               habit_infos[i].name);
        title = "";
    }
}

static void print_heuristic(const struct heuristic *heuristic, const json_t *learned)
{
    summary_print_rounds(learned);
    print_strongest(heuristic, 1, "It prefers to negate a branch when:");
    print_strongest(heuristic, -1, "\nIt avoids a branch when:");
    print_habits(heuristic);
    if (heuristic->failure_limit)
        printf("\nIt gives up on a branch after %u failed negations.\n", heuristic->failure_limit);
}

bool show_heuristic(const char *path, const byte_array *bytes, bool as_json, struct error *err)
{
    struct heuristic heuristic;
    struct saved_model model = {0};
    if (!heuristic_parse(&heuristic, &model, path, bytes->items, bytes->count, err)) {
        saved_model_free(&model);
        return false;
    }
    json_t *file = json_loadb((const char *)bytes->items, bytes->count, 0, NULL);
    json_t *learned = json_object_get(file, "learned");
    json_t *json = heuristic_json(&heuristic, &model);
    if (learned)
        json_object_set(json, "learned", learned);
    if (as_json) {
        terminal_put_json(json);
    } else {
        print_heuristic(&heuristic, learned);
        show_model(&model);
        if (json_is_object(json_object_get(learned, "gain")))
            putchar('\n');
        summary_print_gain(json_object_get(learned, "gain"));
    }
    saved_model_free(&model);
    json_decref(json);
    json_decref(file);
    return true;
}
