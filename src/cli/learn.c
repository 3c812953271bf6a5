/* pathsmith learn: hands the options to the learner. */
#include "cli/invocation.h"
#include "learn/training.h"

static bool learn(struct invocation *invocation, json_t *report, struct error *err)
{
    const struct options *options = invocation->options;
    const struct learner_settings settings = {
        .algorithm = options->algorithm,
        .size = {options->samples, options->top, options->checks, options->executions},
        .rounds = options->rounds,
        .random_seed = options->random_seed,
        .features = options->features,
        .start = options->heuristic ? &invocation->heuristic : NULL,
    };
    json_t *account;
    const bool ok = training_run(&invocation->campaign, &settings, &account, err);
    char *path = store_path(&invocation->store, STORE_HEURISTIC);
    json_object_set_new(report, "heuristic", json_text(path));
    json_object_update_new(report, account);
    free(path);
    return ok;
}

enum status verb_learn(struct options *options, struct error *err)
{
    return invocation_conduct(options, learn, err);
}
