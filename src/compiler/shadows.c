#include "compiler/shadows.h"

bool shadow_is_bundled(const struct shadows *shadows, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind || emitter_width(shadows->emitter, type))
        return false;
    const uint32_t width = emitter_width(shadows->emitter, LLVMGetElementType(type));
    const bool is_plain = width == 1 || (width >= 8 && width <= 64 && !(width & (width - 1)));
    return is_plain && LLVMGetVectorSize(type) * ((width + 7) / 8) <= MAX_VECTOR_SIZE;
}

uint32_t shadow_parts(const struct shadows *shadows, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return emitter_width(shadows->emitter, type) || shadow_is_bundled(shadows, type);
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
