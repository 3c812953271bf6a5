#include "cli/tokens.h"

#include "cli/terminal.h"
#include "search/preset.h"
#include "store/dictionary_file.h"

bool tokens_load(struct dictionary *tokens, const word_list *paths, struct error *err)
{
    ARRAY_EACH(path, *paths)
        if (!dictionary_file_load(tokens, *path, err))
            return false;
    return true;
}

/* Marked variables have no size that is known beforehand. */
static void warn_of_long_tokens(const struct dictionary *tokens, const struct layout *layout)
{
    size_t room = 0, too_long = 0;
    for (uint32_t i = 0; i < layout_count_read(layout); i++)
        room = MAX(room, layout->sources[i].capacity);
    for (size_t i = 0; i < dictionary_count(tokens); i++)
        too_long += dictionary_token(tokens, i).size > room;
    if (room && too_long)
        terminal_note("warning: --dict has tokens that are cut, since no symbolic input has over "
                      "%zu bytes: %zu of %zu",
                      room, too_long, dictionary_count(tokens));
}

static bool has_havoc(const struct trial *trial, const struct program *program)
{
    return preset_of(trial, program).stages & STAGE_BIT(havoc);
}

static void warn_unused(const char *name)
{
    terminal_note("warning: %s makes no use of --dict, since it runs without the stage havoc",
                  name);
}

void tokens_warn(const struct options *options, const struct subject *subject,
                 const struct heuristic *heuristic)
{
    const struct program *program = &subject->program;
    if (options->dictionaries.count == 0)
        return;
    warn_of_long_tokens(&program->user_tokens, &subject->command.layout);
    struct trial trial = {STRATEGY_learned, *heuristic, .omitted = options->omitted};
    if (options->verb == VERB_learn && options->algorithm != ALGORITHM_evolve &&
        !has_havoc(&trial, program))
        warn_unused(learner_algorithm_name(options->algorithm));
    for (size_t i = 0; i < options->strategies.count; i++) {
        trial.strategy = options->strategies.items[i];
        if (!has_havoc(&trial, program))
            warn_unused(strategy_name(trial.strategy));
    }
}
