/* Comparisons of a constant with a float that only rises, or only falls, with some integer. */
#pragma once

#include "protocol/expression.h"
#include "solver/arc.h"

/* Moves the literal "`*expr` lies in `*arc`" from such a comparison to the integer. False if it is
 * any other comparison. */
bool monotone_peel(const struct node *nodes, expr_id *expr, struct arc *arc);
