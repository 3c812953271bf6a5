#include "protocol/node.h"

const struct op_info op_infos[OP_COUNT] = {
#define X(name, operands, shape) {#name, operands, shape},
    OPERATORS(X)
#undef X
};
