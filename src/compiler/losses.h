/* What cannot be followed goes on concretely. These make the run say where that cost it something.
 */
#pragma once

#include "compiler/shadows.h"

/* Emits the text "`what` at FILE", for the source file of `instruction`. */
LLVMValueRef losses_place(struct emitter *emitter, LLVMValueRef instruction, const char *what);

/* Says that the path does not describe `instruction`, in the runs where `cause` is not 0. Nothing
 * symbolic need be lost in it. */
void losses_emit_unfollowed(struct emitter *emitter, LLVMValueRef instruction, LLVMValueRef cause);

/* For an instruction that takes no notice of its operands' shadows. */
void losses_instrument(struct shadows *shadows, LLVMValueRef instruction);
void losses_instrument_operand(struct shadows *shadows, LLVMValueRef instruction, uint32_t index);
/* For a load of a type that has no shadow. */
void losses_instrument_load(struct shadows *shadows, LLVMValueRef load);
/* For a call of inline assembly. */
void losses_instrument_assembly(struct shadows *shadows, LLVMValueRef call);

/* Before a call, for the losses of a callee that has no lines of its own. */
void losses_emit_line(struct emitter *emitter, LLVMValueRef call);
