#include "compiler/extents.h"

#include "compiler/globals.h"
#include "compiler/objects.h"
#include "compiler/redirect.h"

static bool is_element_address(LLVMValueRef value)
{
    return ir_opcode(value) == LLVMGetElementPtr && LLVMIsNull(LLVMGetOperand(value, 1));
}

static uint32_t last_operand(LLVMValueRef value)
{
    return (uint32_t)LLVMGetNumOperands(value) - 1;
}

/* What the operands of an element address before `end` lead to. */
static LLVMTypeRef type_before(LLVMValueRef address, uint32_t end)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    for (uint32_t i = 2; i < end; i++)
        type = LLVMGetTypeKind(type) == LLVMStructTypeKind
                   ? LLVMStructGetTypeAtIndex(
                         type, (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(address, i)))
                   : LLVMGetElementType(type);
    return type;
}

/* clang fills up a packed or over-aligned struct with bytes, which look like a member. */
static bool may_end_with_padding(const struct emitter *emitter, LLVMTypeRef whole)
{
    LLVMTypeRef last = LLVMStructGetTypeAtIndex(whole, LLVMCountStructElementTypes(whole) - 1);
    const uint64_t size = LLVMABISizeOfType(emitter->layout, whole), alignment = size & -size;
    const bool is_bytes = (LLVMGetTypeKind(last) == LLVMArrayTypeKind ? LLVMGetElementType(last)
                                                                      : last) == LLVMInt8Type();
    return is_bytes && alignment > LLVMABIAlignmentOfType(emitter->layout, whole) &&
           alignment > LLVMABISizeOfType(emitter->layout, last);
}

/* The size of the array that operand `index` picks out of a struct, or 0. A last member often
 * stands for a longer one, and so does an array of one. A variable has no room for more. */
static uint64_t member_size(const struct emitter *emitter, LLVMValueRef address, uint32_t index)
{
    if (ir_opcode(address) != LLVMGetElementPtr || index < 2)
        return 0;
    LLVMTypeRef whole = type_before(address, index), member = type_before(address, index + 1);
    if (LLVMGetTypeKind(whole) != LLVMStructTypeKind || LLVMIsLiteralStruct(whole) ||
        LLVMGetTypeKind(member) != LLVMArrayTypeKind || LLVMGetArrayLength(member) < 2)
        return 0;
    const uint64_t later = LLVMCountStructElementTypes(whole) - 1 -
                           LLVMConstIntGetZExtValue(LLVMGetOperand(address, index));
    LLVMValueRef holder = LLVMGetOperand(address, 0);
    const bool is_variable = LLVMIsAAllocaInst(holder) || LLVMIsAGlobalVariable(holder);
    const bool may_be_last =
        !later || (later == 1 && !is_variable && may_end_with_padding(emitter, whole));
    return may_be_last ? 0 : LLVMABISizeOfType(emitter->layout, member);
}

/* Of the member that `address` is the address of. */
static uint64_t size_if_member(const struct emitter *emitter, LLVMValueRef address)
{
    return ir_opcode(address) == LLVMGetElementPtr
               ? member_size(emitter, address, last_operand(address))
               : 0;
}

static void emit_test(struct emitter *emitter, LLVMValueRef address, LLVMValueRef start,
                      uint64_t size, LLVMValueRef name, union array_access access)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef offset =
        LLVMBuildSub(builder, emit_bits(emitter, address), emit_bits(emitter, start), "");
    LLVMValueRef is_outside =
        LLVMBuildICmp(builder, LLVMIntUGT, offset, ir_u64(size - access.size), "");
    EMIT(emitter, outside, LLVMBuildZExt(builder, is_outside, LLVMInt32Type(), ""), address, start,
         ir_u64(size), name, ir_u32(access.code));
}

/* `record.array[i]`, and `record.array[i].field`. */
static void check_member(struct emitter *emitter, LLVMValueRef address, union array_access access)
{
    LLVMValueRef element = address;
    while (is_element_address(element) && !ir_has_variable_index(element))
        element = LLVMGetOperand(element, 0);
    if (!is_element_address(element) || last_operand(element) != 2)
        return;
    LLVMValueRef array = LLVMGetOperand(element, 0);
    const uint64_t size = size_if_member(emitter, array);
    access.is_member = true;
    if (size >= access.size)
        emit_test(emitter, address, array, size, ir_u64(0), access);
}

static bool has_variable_offset(LLVMValueRef address)
{
    for (; address != ir_base_object(address); address = LLVMGetOperand(address, 0))
        if (ir_has_variable_index(address))
            return true;
    return false;
}

void extents_instrument_access(struct emitter *emitter, LLVMValueRef access)
{
    const bool is_write = LLVMIsAStoreInst(access);
    LLVMValueRef address = LLVMGetOperand(access, is_write), object = ir_base_object(address);
    const uint64_t width = LLVMStoreSizeOfType(
        emitter->layout, LLVMTypeOf(is_write ? LLVMGetOperand(access, 0) : access));
    if (!has_variable_offset(address) || width - 1 >= UINT16_MAX)
        return;
    const union array_access code = {.size = (uint16_t)width, .is_write = is_write};
    const bool is_local = LLVMIsAAllocaInst(object);
    const uint64_t size = is_local ? objects_size(emitter, object) : globals_size(emitter, object);
    if (size >= width)
        emit_test(emitter, address, object, size,
                  is_local ? objects_name(emitter, object) : globals_name(emitter, object), code);
    check_member(emitter, address, code);
}

/* A cast of a whole global is folded into the address of its first member. */
static bool may_be_cast(LLVMValueRef pointer)
{
    bool is_start = LLVMIsAConstantExpr(pointer);
    for (uint32_t i = 1; is_start && i <= last_operand(pointer); i++)
        is_start = LLVMIsNull(LLVMGetOperand(pointer, i));
    return is_start;
}

/* The size of the member whose start `pointer` is, or 0. In a constant, one address does it all. */
static uint64_t size_of_decayed(const struct emitter *emitter, LLVMValueRef pointer)
{
    if (may_be_cast(pointer))
        return 0;
    if (ir_opcode(pointer) != LLVMGetElementPtr ||
        !LLVMIsNull(LLVMGetOperand(pointer, last_operand(pointer))))
        return size_if_member(emitter, pointer);
    if (last_operand(pointer) > 2)
        return member_size(emitter, pointer, last_operand(pointer) - 1);
    return is_element_address(pointer) && last_operand(pointer) == 2
               ? size_if_member(emitter, LLVMGetOperand(pointer, 0))
               : 0;
}

/* What a function writes: a string; one, unless its second argument is 0; as much as its third. */
enum writing { WRITES_STRING, WRITES_BOUNDED, WRITES_PADDED };

static LLVMValueRef emit_written(struct emitter *emitter, LLVMValueRef call, enum writing writing)
{
    if (writing != WRITES_BOUNDED)
        return writing == WRITES_PADDED ? LLVMGetOperand(call, 2) : ir_u64(UP_TO_NUL);
    return LLVMBuildSelect(emitter->builder,
                           LLVMBuildIsNull(emitter->builder, LLVMGetOperand(call, 1), ""),
                           ir_u64(0), ir_u64(UP_TO_NUL), "");
}

/* As with _FORTIFY_SOURCE, memcpy and its kin may go on into the next members, and these may not.
 */
void extents_instrument_call(struct emitter *emitter, LLVMValueRef call)
{
    static const struct {
        const char *name;
        enum writing writing;
    } writers[] = {
        {"strcpy", WRITES_STRING},    {"stpcpy", WRITES_STRING},     {"strcat", WRITES_STRING},
        {"strncat", WRITES_STRING},   {"sprintf", WRITES_STRING},    {"vsprintf", WRITES_STRING},
        {"snprintf", WRITES_BOUNDED}, {"vsnprintf", WRITES_BOUNDED}, {"strncpy", WRITES_PADDED},
        {"stpncpy", WRITES_PADDED},
    };
    LLVMValueRef callee = ir_callee(call);
    if (!callee || !ir_name_starts(callee, REDIRECT_PREFIX) || LLVMGetNumArgOperands(call) < 2)
        return;
    for (size_t i = 0; i < LENGTH(writers); i++) {
        if (strcmp(ir_name(callee) + strlen(REDIRECT_PREFIX), writers[i].name) != 0)
            continue;
        const uint64_t size = size_of_decayed(emitter, LLVMGetOperand(call, 0));
        if (size)
            EMIT(emitter, filled_member, LLVMGetOperand(call, 0), ir_u64(size),
                 emit_written(emitter, call, writers[i].writing));
    }
}
