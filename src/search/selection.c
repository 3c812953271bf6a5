#include "search/selection.h"

#include "search/tuning.h"

void selection_init(struct selection *selection, struct search *search)
{
    selection->search = search;
    reachability_init(&selection->reachability, search->state);
    directed_init(&selection->directed, search->state, &search->subject->goals);
    for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++) {
        struct bandit *rules = &selection->rules[stage];
        *rules = (struct bandit){.count = RULE_COUNT, .adapts = search->preset.adapts_shares};
        rules->arms[RULE_RARE_BRANCH].share = 1;
        rules->arms[RULE_RARE_FEEDBACK].share = RARE_FEEDBACK_SHARE;
        rules->arms[RULE_REACHABILITY].share = REACHABILITY_SHARE;
    }
}

void selection_free(struct selection *selection)
{
    directed_free(&selection->directed);
    reachability_free(&selection->reachability);
}

static struct seed *draw_by(struct selection *selection, enum seed_rule rule)
{
    struct search *search = selection->search;
    struct corpus *corpus = &search->corpus;
    if (search->subject->goals.count && random_happens(&search->state->random, DIRECTED_CHANCE))
        return corpus_draw_rare(corpus, directed_approaches(&selection->directed), NULL);
    if (search->preset.draws_any_seed)
        return NULL;
    if (rule == RULE_REACHABILITY)
        return reachability_draw(&selection->reachability, corpus);
    return corpus_draw_rare(corpus, rule == RULE_RARE_BRANCH ? &corpus->branches : &corpus->others,
                            NULL);
}

struct draw selection_draw(struct selection *selection, enum stage_kind stage)
{
    const enum seed_rule rule = bandit_next(&selection->rules[stage]);
    struct seed *seed = draw_by(selection, rule);
    return (struct draw){seed ? seed : corpus_draw_any(&selection->search->corpus), stage, rule};
}

void selection_record(struct selection *selection, struct draw draw, double reward, double work)
{
    if (!draw.seed)
        return;
    bandit_record(&selection->rules[draw.stage], draw.rule, reward, work);
    draw.seed->wasted_work =
        (draw.seed->wasted_work + work / state_usual_work(selection->search->state)) / (1 + reward);
    corpus_release(&selection->search->corpus, draw.seed);
}
