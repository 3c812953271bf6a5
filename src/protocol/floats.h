/* The floating-point part of node_evaluate. It stands apart because the runtime builds the rest
 * without floating-point registers. */
#pragma once

#include "protocol/node.h"

/* The number that these bits stand for. */
long double floats_value(uint128 bits, uint32_t width);

uint128 floats_evaluate(const struct node *node, uint32_t a_width, uint128 a, uint128 b);
