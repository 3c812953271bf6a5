#include "compiler/access.h"

#include "compiler/arithmetic.h"
#include "compiler/extents.h"
#include "compiler/losses.h"

/* `address` moved by a constant, as an integer with its own shadow. */
static LLVMValueRef emit_offset(struct shadows *shadows, LLVMValueRef address, uint64_t offset)
{
    if (!offset)
        return address;
    LLVMValueRef moved = LLVMBuildAdd(shadows->emitter->builder,
                                      emit_bits(shadows->emitter, address), ir_u64(offset), "");
    shadow_set(shadows, moved,
               arithmetic_emit_binary(shadows, OP_ADD, 0, address, ir_u64(offset), moved));
    return moved;
}

/* The address of element `index`, in an array of `length` elements, or of an unknown number if 0.
 */
static LLVMValueRef emit_element(struct shadows *shadows, LLVMValueRef base, LLVMValueRef index,
                                 uint64_t stride, uint64_t length)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef wide = LLVMBuildIntCast2(emitter->builder, index, LLVMInt64Type(), true, "");
    LLVMValueRef address =
        LLVMBuildAdd(emitter->builder, emit_bits(emitter, base),
                     LLVMBuildMul(emitter->builder, wide, ir_u64(stride), ""), "");
    const uint64_t shape =
        MIN(shadow_width(shadows, index), 64) | (length <= UINT16_MAX ? length << 8 : 0);
    shadow_set(shadows, address,
               EMIT(emitter, element, shadow_of(shadows, base), shadow_of(shadows, index), base,
                    index, ir_u64(stride), ir_u32(shape)));
    return address;
}

void access_instrument_address(struct shadows *shadows, LLVMValueRef element_address)
{
    if (!ir_is_pointer(element_address) || !shadow_reaches(shadows, element_address))
        return;
    emitter_after(shadows->emitter, element_address);
    LLVMTargetDataRef layout = shadows->emitter->layout;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(element_address);
    LLVMValueRef address = LLVMGetOperand(element_address, 0);
    uint64_t offset = 0;
    for (uint32_t i = 1; i < (uint32_t)LLVMGetNumOperands(element_address); i++) {
        LLVMValueRef index = LLVMGetOperand(element_address, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            const uint32_t field = (uint32_t)LLVMConstIntGetZExtValue(index);
            offset += LLVMOffsetOfElement(layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        const bool is_array = i > 1 && LLVMGetTypeKind(type) == LLVMArrayTypeKind;
        const uint64_t length = is_array ? LLVMGetArrayLength(type) : 0;
        type = i > 1 ? LLVMGetElementType(type) : type;
        const uint64_t stride = LLVMABISizeOfType(layout, type);
        if (LLVMIsAConstantInt(index))
            offset += (uint64_t)LLVMConstIntGetSExtValue(index) * stride;
        else
            address = emit_element(shadows, address, index, stride, length);
    }
    shadow_set(shadows, element_address, shadow_of(shadows, emit_offset(shadows, address, offset)));
}

/* A value of over 64 bits goes through memory as two words. */
static LLVMValueRef emit_word(struct shadows *shadows, LLVMValueRef value, uint32_t from_bit)
{
    LLVMBuilderRef builder = shadows->emitter->builder;
    LLVMValueRef bits = emit_bits(shadows->emitter, value);
    LLVMValueRef shifted =
        LLVMBuildLShr(builder, bits, LLVMConstInt(LLVMTypeOf(bits), from_bit, false), "");
    return LLVMBuildTrunc(builder, shifted,
                          LLVMIntType(MIN(64, shadow_width(shadows, value) - from_bit)), "");
}

/* Only a symbolic address is tested against it. */
static LLVMValueRef base_of(struct shadows *shadows, LLVMValueRef address)
{
    LLVMValueRef base = ir_base_object(address);
    const bool is_named = LLVMIsAAllocaInst(base) || LLVMIsAConstant(base); /* See extents.h. */
    return is_named || base == address || shadow_of(shadows, address) == ir_u32(0) ? ir_u64(0)
                                                                                   : base;
}

/* How many of its top bytes a value loses at once to a mask, as the end of a key does in a hash. */
static uint32_t masked_bytes(LLVMValueRef value, uint32_t width)
{
    LLVMValueRef next = LLVMIsALoadInst(value) ? LLVMGetNextInstruction(value) : NULL;
    if (!next || ir_opcode(next) != LLVMAnd || LLVMGetOperand(next, 0) != value ||
        !LLVMIsAConstantInt(LLVMGetOperand(next, 1)))
        return 0;
    const uint64_t mask = LLVMConstIntGetZExtValue(LLVMGetOperand(next, 1));
    return (width - (64 - (uint32_t)__builtin_clzll(mask | 1))) / 8;
}

LLVMValueRef access_emit_load(struct shadows *shadows, LLVMValueRef address, LLVMValueRef value)
{
    const uint32_t width = shadow_width(shadows, value);
    if (width <= 64)
        return EMIT(shadows->emitter, load, address, shadow_of(shadows, address),
                    ir_u32(width | masked_bytes(value, width) << 8), value,
                    base_of(shadows, address));
    LLVMValueRef low = emit_word(shadows, value, 0), high = emit_word(shadows, value, 64);
    shadow_set(shadows, low, access_emit_load(shadows, address, low));
    shadow_set(shadows, high, access_emit_load(shadows, emit_offset(shadows, address, 8), high));
    return arithmetic_emit_binary(shadows, OP_CONCAT, 0, high, low, value);
}

void access_emit_store(struct shadows *shadows, LLVMValueRef address, LLVMValueRef value,
                       LLVMValueRef shadow)
{
    const uint32_t width = shadow_width(shadows, value);
    if (width <= 64) {
        EMIT(shadows->emitter, store, address, shadow_of(shadows, address), shadow, ir_u32(width),
             value, base_of(shadows, address));
        return;
    }
    for (uint32_t bit = 0; bit < width; bit += 64) {
        LLVMValueRef word = emit_word(shadows, value, bit);
        LLVMValueRef word_shadow = arithmetic_emit_unary(shadows, OP_EXTRACT, bit, value, word);
        access_emit_store(shadows, emit_offset(shadows, address, bit / 8), word, word_shadow);
    }
}

static LLVMValueRef emit_part_address(struct shadows *shadows, LLVMValueRef address,
                                      LLVMValueRef value, uint32_t part)
{
    return part
               ? emit_offset(shadows, address,
                             LLVMOffsetOfElement(shadows->emitter->layout, LLVMTypeOf(value), part))
               : address;
}

/* The hook of a read comes after it. So if it faults, only this tells that the input had a say. */
static void emit_accessing(struct emitter *emitter, LLVMValueRef shadow)
{
    if (shadow != ir_u32(0))
        emit_put(emitter, FIELD(accessing), shadow);
}

void access_instrument_load(struct shadows *shadows, LLVMValueRef load)
{
    LLVMValueRef address = LLVMGetOperand(load, 0), object = ir_base_object(address);
    emitter_before(shadows->emitter, load);
    extents_instrument_access(shadows->emitter, load);
    emit_accessing(shadows->emitter, shadow_of(shadows, address));
    if (LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object) &&
        shadow_of(shadows, address) == ir_u32(0))
        return;
    if (!shadow_parts(shadows, LLVMTypeOf(load)))
        losses_instrument_load(shadows, load);
    emitter_after(shadows->emitter, load);
    for (uint32_t part = 0; part < shadow_parts(shadows, LLVMTypeOf(load)); part++) {
        LLVMValueRef at = emit_part_address(shadows, address, load, part);
        shadow_set_part(shadows, load, part,
                        access_emit_load(shadows, at, shadow_emit_part(shadows, load, part)));
    }
}

/* The hook comes first: if the store faults, the trace has the reason. */
void access_instrument_store(struct shadows *shadows, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0), address = LLVMGetOperand(store, 1);
    emitter_before(shadows->emitter, store);
    extents_instrument_access(shadows->emitter, store);
    if (!shadow_parts(shadows, LLVMTypeOf(value)))
        EMIT(shadows->emitter, fill, address, ir_u64(0),
             ir_u64(LLVMStoreSizeOfType(shadows->emitter->layout, LLVMTypeOf(value))),
             shadow_of(shadows, address), ir_u32(0), ir_u32(0));
    for (uint32_t part = 0; part < shadow_parts(shadows, LLVMTypeOf(value)); part++) {
        LLVMValueRef at = emit_part_address(shadows, address, value, part);
        access_emit_store(shadows, at, shadow_emit_part(shadows, value, part),
                          shadow_of_part(shadows, value, part));
    }
}

void access_instrument_block(struct shadows *shadows, LLVMValueRef call)
{
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1);
    LLVMValueRef size = LLVMGetOperand(call, 2);
    emitter_before(shadows->emitter, call);
    LLVMBuilderRef builder = shadows->emitter->builder;
    LLVMValueRef ends = LLVMBuildOr(builder, shadow_of(shadows, to), shadow_of(shadows, from), "");
    emit_accessing(shadows->emitter, LLVMBuildOr(builder, ends, shadow_of(shadows, size), ""));
    emitter_after(shadows->emitter, call);
    emit_hook(shadows->emitter, ir_is_pointer(from) ? HOOK_copy : HOOK_fill,
              (LLVMValueRef[]){to, from, size, shadow_of(shadows, to), shadow_of(shadows, from),
                               shadow_of(shadows, size)});
}
