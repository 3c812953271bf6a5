#include "triage/duel.h"

/* NULL if it cannot be started. */
static struct target *target_of(struct duel *duel, enum build_age build, bool is_quick,
                                struct error *err)
{
    const bool is_old = build == BUILD_OLD;
    const struct command *command = is_old ? &duel->reference->command : duel->command;
    const struct program *program = is_old ? &duel->reference->program : duel->program;
    is_quick &= !command->is_launched;
    struct target **target = &duel->targets[is_quick][build];
    if (!*target && !is_quick) {
        duel->launched[build] = *command;
        duel->launched[build].is_launched = true;
    }
    if (!*target)
        *target = is_quick ? target_open(command, &program->maps, err)
                           : target_open(&duel->launched[build], NULL, err);
    return *target;
}

static bool take_sample(struct duel *duel, enum build_age build, const struct input *input,
                        const struct duel_terms *terms, struct error *err)
{
    struct fast_batch *batch = &duel->batches[build][duel->samples.count];
    struct target *target = target_of(duel, build, terms->is_quick, err);
    batch->inputs = input;
    batch->count = 1;
    batch->limits = &terms->limits;
    const bool ok = target && target_run_batch(target, batch, err);
    if (ok)
        duel->samples.of[build][duel->samples.count] = sample_of(batch, 0);
    return ok;
}

bool duel_ran_away(const struct duel *duel)
{
    return duel->samples.of[BUILD_OLD][0].outcome > OUTCOME_CRASH ||
           duel->samples.of[BUILD_NEW][0].outcome > OUTCOME_CRASH;
}

/* Waiting out a limit once is enough. */
ptrdiff_t duel_fight(struct duel *duel, const struct input *input, struct duel_terms terms,
                     struct contrast *found, size_t most, struct error *err)
{
    size_t count;
    duel->samples.count = 0;
    do {
        if (!take_sample(duel, BUILD_OLD, input, &terms, err) ||
            !take_sample(duel, BUILD_NEW, input, &terms, err))
            return -1;
        duel->samples.count++;
        count = contrast_list(&duel->samples, found, most);
    } while (count && duel->samples.count < terms.samples && !duel_ran_away(duel));
    return (ptrdiff_t)count;
}

void duel_free(struct duel *duel)
{
    for (size_t build = 0; build < BUILD_COUNT; build++) {
        target_close(duel->targets[false][build]);
        target_close(duel->targets[true][build]);
        for (size_t i = 0; i < MOST_SAMPLES; i++)
            fast_batch_free(&duel->batches[build][i]);
    }
}
