/* Without a model, each stage has its share of the work, and divides that among the heads of the
 * queues. A model chooses for each stage among the first offers of every queue, and a stage then
 * gets more work the more is expected of it. */
#include "search/planner.h"

#include <math.h>

_Static_assert((int)STAGE_COUNT <= MAX_ARMS, "each stage has an arm");

void planner_init(struct planner *planner, struct search *search)
{
    planner->search = search;
    planner->stages.count = STAGE_COUNT;
    if (search->preset.has_corpus)
        selection_init(&planner->selection, search);
    for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++)
        planner->queues[stage] = (struct bandit){
            {[QUEUE_RARE_BRANCH] = {.share = 1},
             [QUEUE_RARE_FEEDBACK] = {.share = RARE_FEEDBACK_SHARE},
             [QUEUE_REACHABILITY] = {.share = REACHABILITY_SHARE},
             [QUEUE_NEWEST] = {.share = search->preset.has_two_speeds ? NEWEST_SHARE : 0}},
            QUEUE_DIRECTED};
}

void planner_free(struct planner *planner)
{
    if (planner->search->preset.has_corpus)
        selection_free(&planner->selection);
}

static bool draws_directed(const struct planner *planner)
{
    const struct search *search = planner->search;
    const double chance = search->subject->change.sites.count ? CHANGE_CHANCE : DIRECTED_CHANCE;
    return selection_has_direction(&planner->selection) &&
           random_happens(&search->state->random, chance);
}

/* The long queues are slow to search, and take turns. */
static void renew_offers(struct planner *planner)
{
    const enum queue renewed = planner->plans++ % QUEUE_NEWEST;
    const bool is_directed = draws_directed(planner);
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        struct offer_list *offers = &planner->offers[queue];
        if (queue == QUEUE_DIRECTED ? !is_directed : planner->search->preset.draws_any_seed)
            offers->count = 0;
        else if (queue == renewed || queue >= QUEUE_NEWEST)
            offers->count =
                selection_find(&planner->selection, queue, offers->feedback, OFFERS_A_QUEUE);
        for (size_t i = 0; i < offers->count; i++) {
            struct example *example = &offers->examples[i];
            example->count = 0;
            EXAMPLE_ADD(example, queue, (int32_t)queue);
            describe_seed(&planner->search->model->describer, offers->feedback[i], example);
        }
    }
}

/* Gumbel's noise gives each offer a chance that goes by a power of its predicted yield. */
static void choose_offer(struct planner *planner, struct plan *plan)
{
    const struct search *search = planner->search;
    const struct regression *regression =
        &search->model->regressions[plan->attempt.stage][ATTEMPT_EPISODE];
    const struct example *chosen = NULL;
    double best = 0;
    for (enum queue queue = planner->offers[QUEUE_DIRECTED].count ? QUEUE_DIRECTED : 0;
         queue < QUEUE_COUNT; queue++) {
        const struct offer_list *offers = &planner->offers[queue];
        for (size_t i = 0; i < offers->count; i++) {
            const double score = regression_predict(regression, &offers->examples[i]) -
                                 log(-log(random_unit(&search->state->random))) / SEED_POWER;
            if (!chosen || score > best) {
                best = score;
                chosen = &offers->examples[i];
                plan->feedback = offers->feedback[i];
            }
        }
    }
    plan->has_offer = chosen;
    for (uint32_t i = 0; chosen && i < chosen->count; i++)
        example_add_weight(&plan->attempt.example, chosen->weights[i]);
}

/* Gives the stage's merit. Findings always have the usual one, and a proof comes to have it as the
 * gains dry up. A change has it for as long as there is something to ask. */
static double foresee(struct planner *planner, const struct bid *bid, struct plan *plan)
{
    const struct model *model = planner->search->model;
    if (bid->aim == AIM_FINDINGS)
        return 0;
    if (bid->aim == AIM_CHANGE)
        return -log1p((double)planner->idle_rows[plan->attempt.stage] / IDLE_ENQUIRIES);
    if (bid->aim == AIM_PROOF)
        return -log1p(model->reward / BAR_DOUBT);
    if (bid->takes_seed)
        choose_offer(planner, plan);
    else
        EXAMPLE_ADD(&plan->attempt.example, backlog, (level_of_count(bid->backlog) + 1) / 2);
    return STAGE_POWER * model_predict(model, &plan->attempt);
}

/* Merits decide what the others are owed for this episode, so all are brought up to date. */
void planner_choose(struct planner *planner, const struct bid *bids, struct plan *plan)
{
    for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++)
        planner->stages.arms[stage].share =
            bids[stage].share *
            (bids[stage].aim == AIM_CHANGE ? selection_focus(&planner->selection) : 1);
    const enum stage_kind chosen = bandit_next(&planner->stages);
    *plan = (struct plan){.attempt.stage = chosen,
                          .is_for_change = chosen < STAGE_COUNT && bids[chosen].aim == AIM_CHANGE};
    if (!planner->search->model)
        return;
    renew_offers(planner);
    for (enum stage_kind stage = 0; stage < STAGE_COUNT; stage++) {
        struct plan other, *foreseen = stage == chosen ? plan : &other;
        attempt_begin(&foreseen->attempt, ATTEMPT_EPISODE, stage);
        if (bids[stage].share > 0)
            planner->stages.arms[stage].merit = foresee(planner, &bids[stage], foreseen);
    }
}

void planner_draw(struct planner *planner, struct plan *plan)
{
    struct search *search = planner->search;
    if (plan->is_for_change) {
        plan->has_offer = selection_find_focused(&planner->selection, &plan->feedback, 1);
    } else if (!search->model) {
        plan->queue = bandit_next(&planner->queues[plan->attempt.stage]);
        const bool is_directed = draws_directed(planner);
        plan->has_offer =
            (is_directed || !search->preset.draws_any_seed) &&
            selection_find(&planner->selection, is_directed ? QUEUE_DIRECTED : plan->queue,
                           &plan->feedback, 1);
    }
    plan->seed = plan->has_offer ? corpus_lend(&search->corpus, plan->feedback)
                                 : corpus_draw_any(&search->corpus);
}

void planner_record(struct planner *planner, const struct plan *plan, double reward, double work)
{
    struct search *search = planner->search;
    struct seed *seed = plan->seed;
    bandit_charge(&planner->stages, plan->attempt.stage, work);
    planner->idle_rows[plan->attempt.stage] =
        plan->was_idle ? planner->idle_rows[plan->attempt.stage] + 1 : 0;
    if (search->model)
        model_learn_episode(search->model, &plan->attempt, reward, work);
    if (!seed)
        return;
    if (!search->model)
        bandit_charge(&planner->queues[plan->attempt.stage], plan->queue, work);
    seed->turns++;
    seed->wasted_work =
        (seed->wasted_work + work / state_usual_work(search->state)) / (1 + log2(1 + reward));
    corpus_release(&search->corpus, seed);
}
