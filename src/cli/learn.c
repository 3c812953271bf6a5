/* pathsmith learn: hands the options to the learner, and says how to use what it has learned. */
#include "cli/invocation.h"
#include "learn/training.h"

static void add_word(json_t *command, const char *word)
{
    json_array_append_new(command, json_text(word));
}

/* With the heuristic, unless that was measured and showed no gain. */
static json_t *command_json(const struct options *options, const char *heuristic,
                            const json_t *gain)
{
    json_t *command = json_is_object(gain) && !json_flag_at(gain, "shown")
                          ? json_pack("[sss]", "pathsmith", "run", "-o")
                          : json_pack("[sssssos]", "pathsmith", "run", "-s", "auto", "--heuristic",
                                      json_text(heuristic), "-o");
    int length = (int)strlen(options->out);
    while (length > 1 && options->out[length - 1] == '/')
        length--;
    char *out = memory_format("%.*s-run", length, options->out);
    add_word(command, out);
    free(out);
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
    struct trial plain = {STRATEGY_automatic, heuristic_builtin, options->random_seed,
                          .executions = options->executions};
    struct saved_model inherited = {0};
    bool ok = true;
    ARRAY_EACH(path, options->initial)
        ok = ok && earlier_inherit(*path, &plain.heuristic, &inherited, err);
    plain.model = &inherited;
    json_t *account = NULL;
    ok = ok && training_run(&invocation->campaign, &settings, &plain,
                            invocation->model.bytes.count ? &invocation->model : &inherited,
                            &account, err);
    saved_model_free(&inherited);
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
