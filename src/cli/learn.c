/* pathsmith learn: hands the options to the learner, and says how to use what it has learned. */
#include "cli/invocation.h"
#include "learn/training.h"

#include <inttypes.h>
#include <math.h>

static void add_word(json_t *command, const char *word)
{
    json_array_append_new(command, json_text(word));
}

/* Adds an option, and takes its value. */
static void add_option(json_t *command, const char *option, char *value)
{
    add_word(command, option);
    add_word(command, value);
    free(value);
}

/* The `run` that was measured: with the heuristic, unless that showed no gain. */
static json_t *command_json(const struct options *options, const char *heuristic,
                            const json_t *gain)
{
    json_t *command = json_pack("[ss]", "pathsmith", "run");
    if (!json_is_object(gain) || json_flag_at(gain, "shown")) {
        add_word(command, "-s");
        add_word(command, "auto");
        add_word(command, "--heuristic");
        add_word(command, heuristic);
    }
    const double seconds = json_number_at(gain, "trial_seconds");
    if (seconds > 0)
        add_option(command, "-t", memory_format("%.0fs", ceil(seconds)));
    else if (options_given(options, "executions"))
        add_option(command, "-n", memory_format("%" PRIu64, options->executions));
    int length = (int)strlen(options->out);
    while (length > 1 && options->out[length - 1] == '/')
        length--;
    add_option(command, "-o", memory_format("%.*s-run", length, options->out));
    word_list setup = {0};
    options_list_setup(options, &setup);
    ARRAY_EACH(word, setup)
        add_word(command, *word);
    ARRAY_FREE(setup);
    add_word(command, "--");
    for (const char *const *word = options->program; *word; word++)
        add_word(command, *word);
    return command;
}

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
    const bool ok =
        training_run(&invocation->campaign, &settings, &invocation->model, &account, err);
    char *path = store_path(&invocation->store, STORE_HEURISTIC);
    json_object_set_new(report, "heuristic", json_text(path));
    json_object_set_new(report, "run_command",
                        command_json(options, path, json_object_get(account, "gain")));
    json_object_update_new(report, account);
    free(path);
    return ok;
}

enum status verb_learn(struct options *options, struct error *err)
{
    return invocation_conduct(options, learn, err);
}
