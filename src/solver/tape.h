/* A few expressions of a formula, copied into a straight-line program that is quick to rerun. */
#pragma once

#include "solver/structure.h"
#include "solver/walk.h"

/* The index of a step. Step 0 is a placeholder with the value 0. */
typedef uint32_t slot_id;

/* All zeros is ready for tape_begin. */
struct tape {
    ARRAY(struct node) steps; /* Their operands are slots. Identical expressions share a step. */
    ARRAY(uint128) values;    /* By slot. The user sets those of INPUT steps, tape_run the rest. */
    const struct structure *structure;

    struct walk walk;
    ARRAY(slot_id) slots; /* By rank in the walk. */
    struct map by_identity;
};

void tape_begin(struct tape *tape, const struct structure *structure);
/* Appends the steps that `expr` needs, and returns the one that has its value. */
slot_id tape_add(struct tape *tape, expr_id expr);
void tape_run(struct tape *tape);
void tape_free(struct tape *tape);

/* True of the floating-point steps that can only be evaluated: neither inverted nor given to Z3. */
static inline bool step_is_opaque(const struct node *steps, const struct node *step)
{
    return step->op == OP_FCALL ||
           (step->op >= OP_FADD && MAX(step->width, steps[step->a].width) > 64);
}

/* The step of an expression that has been added, or of a part of one. */
static inline slot_id tape_slot(const struct tape *tape, expr_id expr)
{
    return tape->slots.items[walk_rank(&tape->walk, expr)];
}
