/* The comparisons that may verify a checksum: of two integers, neither a constant or a byte, for
 * equality. Both bodies know one by its place in the source. */
#pragma once

#include "compiler/shadows.h"

/* True of a value that is wide enough. */
bool equalities_may_be_checksum(LLVMValueRef value);

/* For a comparison of a traced body, with the builder after it: what to keep of its shadow. */
LLVMValueRef equalities_emit_shadow(struct shadows *shadows, LLVMValueRef comparison,
                                    LLVMValueRef shadow);
/* Lets the runtime force those of a fast body. */
void equalities_instrument_fast(struct emitter *emitter, LLVMValueRef function);
