/* What expressions mean, and which are well formed. protocol/node.h has their form. */
#pragma once

#include "protocol/node.h"

/* The meaning of every operator but INPUT. `a`, `b` and `c` are the operands' values, and `a_width`
 * is the first one's width. */
uint128 node_evaluate(const struct node *node, uint32_t a_width, uint128 a, uint128 b, uint128 c,
                      const uint8_t *tables);

/* True if nodes[index] is well formed, given that the nodes before it are. */
bool node_is_valid(const struct node *nodes, expr_id index, uint32_t input_size,
                   uint32_t tables_size);
