#include "compiler/shadows.h"

uint32_t shadow_parts(const struct shadows *shadows, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return emitter_width(shadows->emitter, type) ? 1 : 0;
    const bool is_pair = LLVMCountStructElementTypes(type) == MAX_PARTS &&
                         emitter_width(shadows->emitter, LLVMStructGetTypeAtIndex(type, 0)) &&
                         emitter_width(shadows->emitter, LLVMStructGetTypeAtIndex(type, 1));
    return is_pair ? MAX_PARTS : 0;
}

LLVMValueRef shadow_emit_part(struct shadows *shadows, LLVMValueRef value, uint32_t part)
{
    return shadow_width(shadows, value)
               ? value
               : LLVMBuildExtractValue(shadows->emitter->builder, value, part, "");
}

LLVMValueRef shadow_of_part(struct shadows *shadows, LLVMValueRef value, uint32_t part)
{
    const uint64_t *shadow = map_find(&shadows->values, ir_key(value) + part);
    return shadow ? (LLVMValueRef)(uintptr_t)*shadow : ir_u32(0);
}

void shadow_set_part(struct shadows *shadows, LLVMValueRef value, uint32_t part,
                     LLVMValueRef shadow)
{
    *map_insert(&shadows->values, ir_key(value) + part) = ir_key(shadow);
}

bool shadow_is_scalar(const struct shadows *shadows, LLVMValueRef value)
{
    return shadow_width(shadows, value) && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind;
}

bool shadow_is_known(struct shadows *shadows, LLVMValueRef value)
{
    return map_find(&shadows->values, ir_key(value));
}

bool shadow_reaches(struct shadows *shadows, LLVMValueRef instruction)
{
    for (uint32_t i = 0; i < (uint32_t)LLVMGetNumOperands(instruction); i++)
        if (shadow_of(shadows, LLVMGetOperand(instruction, i)) != ir_u32(0))
            return true;
    return false;
}

void shadow_emit_concretisation(struct shadows *shadows, LLVMValueRef value)
{
    EMIT(shadows->emitter, concretise, shadow_of(shadows, value),
         ir_u32(shadow_width(shadows, value)), value);
}
