#include "compiler/objects.h"

#include "compiler/losses.h"

enum { REDZONE = 8 };

#define PADDED "pathsmith.padded"

static bool has_array(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    for (uint32_t i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (has_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

static bool is_fixed_slot(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)) &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(value, 0)) == 1;
}

static uint32_t redzone_of(LLVMValueRef object)
{
    return ir_name_starts(object, PADDED) ? REDZONE : 0;
}

/* 0 unless it is a local, or a global of this module, that holds an array. */
static uint64_t size_of(const struct emitter *emitter, LLVMValueRef object)
{
    LLVMTypeRef type = NULL;
    if (is_fixed_slot(object))
        type = LLVMGetAllocatedType(object);
    else if (LLVMIsAGlobalVariable(object) && !LLVMIsDeclaration(object) &&
             !LLVMIsThreadLocal(object) && !LLVMGetSection(object) && !ir_is_literal(object))
        type = LLVMGlobalGetValueType(object);
    return type && has_array(type) ? LLVMABISizeOfType(emitter->layout, type) - redzone_of(object)
                                   : 0;
}

static void pad(struct emitter *emitter, LLVMValueRef slot, LLVMValueRef first_statement)
{
    const uint64_t size = size_of(emitter, slot) + REDZONE;
    emitter_before(emitter, slot);
    LLVMValueRef padded =
        LLVMBuildAlloca(emitter->builder, LLVMArrayType(LLVMInt8Type(), (uint32_t)size), PADDED);
    LLVMSetAlignment(padded, LLVMGetAlignment(slot));
    emitter_before(emitter, first_statement);
    LLVMReplaceAllUsesWith(slot,
                           LLVMBuildPointerCast(emitter->builder, padded, LLVMTypeOf(slot), ""));
    LLVMInstructionEraseFromParent(slot);
}

/* A sanitizer has redzones of its own, which ours would push out of reach. */
void objects_add_redzones(struct emitter *emitter, LLVMValueRef function)
{
    if (ir_has_attribute(function, "sanitize_address"))
        return;
    LLVMValueRef first_statement = ir_first_statement(function);
    LLVMValueRef slot = LLVMGetPreviousInstruction(first_statement);
    for (LLVMValueRef previous; slot; slot = previous) {
        previous = LLVMGetPreviousInstruction(slot);
        if (size_of(emitter, slot) - 1 < INT32_MAX)
            pad(emitter, slot, first_statement);
    }
}

void objects_instrument_entry(struct shadows *shadows)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef slot = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(shadows->function));
    shadows->locals_depth = ir_u32(0);
    for (; LLVMIsAAllocaInst(slot); slot = LLVMGetNextInstruction(slot)) {
        if (!size_of(emitter, slot))
            continue;
        LLVMValueRef depth = EMIT(emitter, local, emit_is_checked(emitter), slot,
                                  ir_u64(size_of(emitter, slot)), ir_u32(redzone_of(slot)));
        if (shadows->locals_depth == ir_u32(0))
            shadows->locals_depth = depth;
    }
}

static void emit_derivation(struct emitter *emitter, LLVMValueRef object, LLVMValueRef address)
{
    if (size_of(emitter, object))
        EMIT(emitter, derive, emit_is_checked(emitter), object, ir_u64(size_of(emitter, object)),
             address);
}

static bool has_variable_offset(LLVMValueRef address)
{
    for (; address != ir_base_object(address); address = LLVMGetOperand(address, 0))
        for (uint32_t i = 1; i < (uint32_t)LLVMGetNumOperands(address); i++)
            if (!LLVMIsAConstant(LLVMGetOperand(address, i)))
                return true;
    return false;
}

void objects_instrument_access(struct shadows *shadows, LLVMValueRef address)
{
    if (has_variable_offset(address))
        emit_derivation(shadows->emitter, ir_base_object(address), address);
}

void objects_instrument_arguments(struct shadows *shadows, LLVMValueRef call)
{
    for (uint32_t i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef object = ir_base_object(LLVMGetOperand(call, i));
        if (LLVMIsAGlobalVariable(object))
            emit_derivation(shadows->emitter, object, object);
    }
}

/* Its bounds are not kept. */
void objects_instrument_alloca(struct shadows *shadows, LLVMValueRef alloca)
{
    emitter_before(shadows->emitter, alloca);
    losses_emit_unfollowed(shadows->emitter, alloca, shadow_of(shadows, LLVMGetOperand(alloca, 0)));
}
