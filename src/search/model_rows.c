/* One walk names every row that the model has, for loading and for saving. */
#include "search/model_rows.h"

#include "search/tuning.h"

#include <math.h>

struct transfer {
    struct saved_model *saved; /* To write to; or NULL, to read from `rows`. */
    struct map places;         /* The hash of a name -> its index in `rows`, plus 1. */
    ARRAY(struct row) rows;
    ARRAY(float *) cells; /* Of the row at hand. */
    ARRAY(float) values;
};

static const uint64_t *place_of(struct transfer *transfer, const char *name)
{
    return map_find(&transfer->places, hash_bytes(name, strlen(name)));
}

/* One that is left out comes back as the built-in one, or as zeros. */
static void save_row(struct transfer *transfer, const char *name)
{
    bool says_something = place_of(transfer, name);
    transfer->values.count = 0;
    ARRAY_EACH(cell, transfer->cells) {
        says_something |= fabsf(**cell) >= LEAST_SAVED_WEIGHT;
        ARRAY_PUSH(transfer->values, **cell);
    }
    if (says_something)
        saved_model_add_named(transfer->saved, name, transfer->values.items,
                              transfer->values.count);
}

/* A function whose branches have changed in number keeps only its own weight. */
static void load_row(struct transfer *transfer, const char *name, size_t lasting)
{
    const uint64_t *place = place_of(transfer, name);
    const struct row *row = place ? &transfer->rows.items[*place - 1] : NULL;
    const size_t count = !row ? 0 : row->count == transfer->cells.count ? row->count : lasting;
    for (size_t i = 0; i < count; i++)
        *transfer->cells.items[i] = row->values[i];
}

/* Takes `name`, and the cells that have been listed. */
static void end_row(struct transfer *transfer, char *name, size_t lasting)
{
    if (transfer->saved)
        save_row(transfer, name);
    else
        load_row(transfer, name, lasting);
    transfer->cells.count = 0;
    free(name);
}

static void add_cells(struct transfer *transfer, struct belief *beliefs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(transfer->cells, &beliefs[i].mean);
}

static void walk_regression(struct transfer *transfer, const struct model *model,
                            enum stage_kind stage, enum attempt_kind kind)
{
    const struct program *program = model->state->program;
    struct belief *beliefs = model->regressions[stage][kind].beliefs;
    const char *attempt = kind == ATTEMPT_EPISODE ? "episode" : "negation";
    for (size_t i = 0; i < PREDICTOR_COUNT; i++) {
        add_cells(transfer, beliefs + predictors[i].first_weight, predictors[i].level_count);
        end_row(transfer, memory_format("%s/%s/%s", stage_name(stage), attempt, predictors[i].name),
                0);
    }
    for (uint32_t first = 0, end = 0; first < program->branch_count; first = end) {
        const uint32_t function = program_decision(program, first)->function;
        while (end < program->branch_count && program_decision(program, end)->function == function)
            end += 2;
        add_cells(transfer, beliefs + weight_of_function(function), 1);
        if (kind == ATTEMPT_NEGATION)
            add_cells(transfer, beliefs + weight_of_branch(program, first), end - first);
        end_row(transfer,
                memory_format("%s/%s/function/%s:%s", stage_name(stage), attempt,
                              basename(program_decision(program, first)->file),
                              program->functions.items[function].name),
                1);
    }
}

static void walk(struct transfer *transfer, const struct model *model, struct odds *odds)
{
    for (enum stage_kind stage = 0; (uint32_t)stage < SEARCH_STAGE_COUNT; stage++)
        for (enum attempt_kind kind = 0; kind < ATTEMPT_KIND_COUNT; kind++)
            if (model->regressions[stage][kind].beliefs)
                walk_regression(transfer, model, stage, kind);
    /* What a heritage has paid says nothing of the next. */
    for (size_t i = 0; i < CHOOSE_heritage_unused; i++) {
        ARRAY_PUSH(transfer->cells, &odds->rewards[i]);
        ARRAY_PUSH(transfer->cells, &odds->tries[i]);
        end_row(transfer, memory_format("odds/%s", mutation_option_names[i]), 0);
    }
    map_free(&transfer->places);
    ARRAY_FREE(transfer->rows);
    ARRAY_FREE(transfer->cells);
    ARRAY_FREE(transfer->values);
}

static void offer_row(struct transfer *transfer, struct row row)
{
    ARRAY_PUSH(transfer->rows, row);
    *map_insert(&transfer->places, hash_bytes(row.name, strlen(row.name))) = transfer->rows.count;
}

static void offer_builtin(struct transfer *transfer)
{
    for (const struct row *row = saved_model_builtin; row->name; row++)
        offer_row(transfer, *row);
}

void model_load(struct model *model, const struct saved_model *saved)
{
    struct transfer transfer = {0};
    offer_builtin(&transfer);
    for (struct row row = {0}; saved && saved_model_next(saved, &row);) {
        if (row.count)
            offer_row(&transfer, row);
        else if (model->experience)
            experience_add_token(model->experience,
                                 (struct token){(const uint8_t *)row.name, row.name_size});
    }
    walk(&transfer, model, &model->odds);
    if (model->experience)
        model->experience->inherited = experience_token_count(model->experience);
}

void model_save(const struct model *model, struct saved_model *saved)
{
    struct odds odds = model->odds;
    saved->bytes.count = 0;
    struct transfer transfer = {.saved = saved};
    offer_builtin(&transfer);
    walk(&transfer, model, &odds);
    for (size_t i = 0; i < experience_token_count(model->experience); i++) {
        const struct token token = experience_token(model->experience, i);
        saved_model_add(saved,
                        (struct row){(const char *)token.bytes, .name_size = (uint32_t)token.size});
    }
}
