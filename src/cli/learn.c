/* pathsmith learn: hands the options to the learner. */
#include "cli/search.h"
#include "learn/training.h"

static bool learn(struct search *search, json_t *report, struct error *err)
{
    const struct options *options = search->options;
    const struct learner_settings settings = {
        .algorithm = options->algorithm,
        .size = {options->samples, options->top, options->checks, options->executions},
        .rounds = options->rounds,
        .random_seed = options->random_seed,
        .features = options->features,
        .start = options->heuristic ? &search->heuristic : NULL,
    };
    json_t *account;
    const bool ok = training_run(&search->campaign, &settings, &account, err);
    char *path = store_path(&search->store, STORE_HEURISTIC);
    json_object_set_new(report, "heuristic", json_text(path));
    json_object_update_new(report, account);
    free(path);
    return ok;
}

enum status verb_learn(struct options *options, struct error *err)
{
    return search_conduct(options, learn, err);
}
