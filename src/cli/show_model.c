/* For each stage, the strongest weights of its episodes and of its negations, as factors. */
#include "cli/show_model.h"

#include "cli/terminal.h"
#include "rank/predictors.h"
#include "search/stages.h"

#include <math.h>

enum { MOST_CLAIMS = 5, MOST_EDITS = 8, SHOWN_TOKENS = 6 };
static const double LEAST_WEIGHT = 0.15; /* A factor of 1.16. */

struct claim {
    double weight;
    char *words;
};

typedef ARRAY(struct claim) claim_array;

static int strongest_first(const void *a, const void *b)
{
    const struct claim *x = a, *y = b;
    const double difference = fabs(y->weight) - fabs(x->weight);
    return difference != 0 ? (difference > 0 ? 1 : -1) : strcmp(x->words, y->words);
}

/* Takes `title`, and empties the list. */
static void print_claims(claim_array *claims, char *title, size_t most)
{
    if (claims->count)
        qsort(claims->items, claims->count, sizeof *claims->items, strongest_first);
    for (size_t i = 0;
         i < MIN(claims->count, most) && fabs(claims->items[i].weight) >= LEAST_WEIGHT; i++) {
        printf("%s  x%-5.2f ", i ? "" : title, exp(claims->items[i].weight));
        terminal_put_safely(claims->items[i].words, stdout);
        putchar('\n');
    }
    ARRAY_EACH(claim, *claims)
        free(claim->words);
    ARRAY_FREE(*claims);
    free(title);
}

/* What follows `prefix` in the row's name, or NULL. */
static const char *name_after(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

static void add_claims(claim_array *claims, const char *name, struct row row)
{
    const char *function = name_after(name, "function/");
    if (function)
        ARRAY_PUSH(*claims, (struct claim){row.values[0], memory_format("it is in %s", function)});
    for (const struct predictor *predictor = predictors; predictor < predictors + PREDICTOR_COUNT;
         predictor++)
        if (strcmp(name, predictor->name) == 0 && row.count == predictor->level_count)
            for (uint32_t level = 0; level < row.count; level++)
                ARRAY_PUSH(*claims,
                           (struct claim){row.values[level], predictor_explain(predictor, level)});
}

static void print_attempts(const struct saved_model *model, enum stage_kind stage,
                           const char *attempt)
{
    char *prefix = memory_format("%s/%s/", stage_name(stage), attempt);
    claim_array claims = {0};
    for (struct row row = {0}; saved_model_next(model, &row);)
        if (row.count && name_after(row.name, prefix))
            add_claims(&claims, name_after(row.name, prefix), row);
    print_claims(&claims, memory_format("\nThe %ss of %s:\n", attempt, stage_name(stage)),
                 MOST_CLAIMS);
    free(prefix);
}

/* Every mutant but a lone replay has one style, so those give the usual yield. */
static void print_odds(const struct saved_model *model)
{
    double rewards = 1, tries = 1;
    for (struct row row = {0}; saved_model_next(model, &row);)
        if (row.count == 2 && name_after(row.name, "odds/style/")) {
            rewards += row.values[0];
            tries += row.values[1];
        }
    claim_array claims = {0};
    for (struct row row = {0}; saved_model_next(model, &row);)
        if (row.count == 2 && name_after(row.name, "odds/"))
            ARRAY_PUSH(claims, (struct claim){
                                   log((row.values[0] + 1) / (row.values[1] * rewards / tries + 1)),
                                   memory_format("%s", name_after(row.name, "odds/"))});
    print_claims(&claims, memory_format("\nThe choices that go into a mutant:\n"), MOST_EDITS);
}

static void print_tokens(const struct saved_model *model)
{
    size_t count = 0;
    for (struct row row = {0}; saved_model_next(model, &row);) {
        if (row.count || count++ >= SHOWN_TOKENS)
            continue;
        fputs(count > 1 ? "  \"" : "\nIt tries again the edits that have gained, such as:\n  \"",
              stdout);
        for (uint32_t i = 0; i < row.name_size; i++) {
            const uint8_t byte = (uint8_t)row.name[i];
            printf(byte < ' ' || byte > '~' || byte == '"' || byte == '\\' ? "\\x%02x" : "%c",
                   byte);
        }
        puts("\"");
    }
    if (count > SHOWN_TOKENS)
        printf("  and %zu more\n", count - SHOWN_TOKENS);
}

void show_model(const struct saved_model *model)
{
    if (!model->bytes.count)
        return;
    puts("\nIts model steers the strategy auto. An attempt is expected to find so many times the\n"
         "usual for its work, when:");
    for (enum stage_kind stage = 0; (uint32_t)stage < SEARCH_STAGE_COUNT; stage++) {
        print_attempts(model, stage, "episode");
        print_attempts(model, stage, "negation");
    }
    print_odds(model);
    print_tokens(model);
}
