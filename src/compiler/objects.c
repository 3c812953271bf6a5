#include "compiler/objects.h"

#include "compiler/bodies.h"
#include "compiler/losses.h"

/* The redzone of an array starts with these bytes, which are neither zero nor text. */
static const uint64_t CANARY = 0xf5e9d3c7b1a99d8b;
enum { REDZONE = 16 };
enum { LARGE_ARRAY = 1024 }; /* Smaller ones count as part of their frame. */

/* The names of locals with redzones start so, and go on with their own. */
#define PADDED "pathsmith.padded."
#define PADDED_ARRAY PADDED "array."
#define PADDED_OTHER PADDED "other."

#define EACH_SLOT(slot, function)                                                        \
    for (LLVMValueRef(slot) = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); \
         LLVMIsAAllocaInst(slot); (slot) = LLVMGetNextInstruction(slot))

static uint32_t redzone_of(LLVMValueRef object)
{
    return ir_name_starts(object, PADDED) ? REDZONE : 0;
}

uint64_t objects_size(const struct emitter *emitter, LLVMValueRef slot)
{
    return ir_is_fixed_slot(slot)
               ? LLVMABISizeOfType(emitter->layout, LLVMGetAllocatedType(slot)) - redzone_of(slot)
               : 0;
}

static const char *own_name(LLVMValueRef slot)
{
    return ir_name(slot) + (redzone_of(slot) ? strlen(PADDED_ARRAY) : 0);
}

/* clang keeps a parameter in "NAME.addr", and calls each array of variable length "vla". */
LLVMValueRef objects_name(struct emitter *emitter, LLVMValueRef slot)
{
    const char *name = ir_is_fixed_slot(slot) ? own_name(slot) : "";
    return emitter_string(emitter, name, strcspn(name, "."));
}

static bool is_array(LLVMValueRef slot)
{
    return ir_is_fixed_slot(slot) && !ir_name_starts(slot, PADDED_OTHER) &&
           ir_type_holds(LLVMGetAllocatedType(slot), LLVMArrayTypeKind);
}

/* False if it is only read and written at places that the code spells out. */
static bool goes_elsewhere(LLVMValueRef address)
{
    EACH_USE(use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        const bool is_derived = LLVMIsABitCastInst(user) ||
                                (LLVMIsAGetElementPtrInst(user) && !ir_has_variable_index(user));
        const bool is_access =
            LLVMIsALoadInst(user) ||
            (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address) ||
            (LLVMIsAMemIntrinsic(user) && LLVMIsAConstant(LLVMGetOperand(user, 2)));
        if (is_derived ? goes_elsewhere(user) : !is_access)
            return true;
    }
    return false;
}

static bool is_object(const struct emitter *emitter, LLVMValueRef slot)
{
    return objects_size(emitter, slot) - 1 < INT32_MAX &&
           (redzone_of(slot) || is_array(slot) || goes_elsewhere(slot));
}

static void pad(struct emitter *emitter, LLVMValueRef slot, LLVMValueRef first_statement)
{
    const uint64_t size = objects_size(emitter, slot) + REDZONE;
    char *name = memory_format("%s%s", is_array(slot) ? PADDED_ARRAY : PADDED_OTHER, ir_name(slot));
    emitter_before(emitter, slot);
    LLVMValueRef padded =
        LLVMBuildAlloca(emitter->builder, LLVMArrayType(LLVMInt8Type(), (uint32_t)size), name);
    free(name);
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
        if (is_object(emitter, slot) && (is_array(slot) || !bodies_is_fast(function)))
            pad(emitter, slot, first_statement);
    }
}

static LLVMValueRef emit_redzone(struct emitter *emitter, LLVMValueRef slot)
{
    LLVMValueRef indices[] = {ir_u64(0), ir_u64(objects_size(emitter, slot))};
    LLVMValueRef end =
        LLVMBuildInBoundsGEP2(emitter->builder, LLVMGetAllocatedType(slot), slot, indices, 2, "");
    return LLVMBuildPointerCast(emitter->builder, end, LLVMPointerType(LLVMInt64Type(), 0), "");
}

static LLVMValueRef unaligned_and_volatile(LLVMValueRef access)
{
    LLVMSetAlignment(access, 1);
    LLVMSetVolatile(access, true);
    return access;
}

/* It takes what a redzone holds, and a message. */
static LLVMValueRef canary_test(struct emitter *emitter)
{
    LLVMTypeRef types[] = {LLVMInt64Type(), LLVMInt64Type()};
    LLVMValueRef test =
        emitter_add_inline(emitter, LLVMFunctionType(LLVMVoidType(), types, 2, false));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(test, ""));
    LLVMBasicBlockRef broken = LLVMAppendBasicBlock(test, ""),
                      done = LLVMAppendBasicBlock(test, "");
    LLVMBuildCondBr(builder,
                    LLVMBuildICmp(builder, LLVMIntEQ, LLVMGetParam(test, 0), ir_u64(CANARY), ""),
                    done, broken);
    LLVMPositionBuilderAtEnd(builder, broken);
    LLVMValueRef hook = emitter->hooks[HOOK_overflowed], message = LLVMGetParam(test, 1);
    LLVMBuildCall2(builder, LLVMGlobalGetValueType(hook), hook, &message, 1, "");
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, done);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    return test;
}

void objects_fill_redzones(struct emitter *emitter, LLVMValueRef function)
{
    EACH_SLOT(slot, function)
        if (redzone_of(slot) && is_array(slot))
            unaligned_and_volatile(
                LLVMBuildStore(emitter->builder, ir_u64(CANARY), emit_redzone(emitter, slot)));
}

void objects_check_redzones(struct emitter *emitter, LLVMValueRef function)
{
    EACH_SLOT(slot, function) {
        if (!redzone_of(slot) || !is_array(slot))
            continue;
        char *message = memory_format("stack buffer overflow of '%s'", own_name(slot));
        LLVMValueRef test = canary_test(emitter),
                     arguments[] = {
                         unaligned_and_volatile(LLVMBuildLoad2(emitter->builder, LLVMInt64Type(),
                                                               emit_redzone(emitter, slot), "")),
                         emit_bits(emitter, emitter_string(emitter, message, strlen(message))),
                     };
        LLVMBuildCall2(emitter->builder, LLVMGlobalGetValueType(test), test, arguments, 2, "");
        free(message);
    }
}

void objects_instrument_return(struct shadows *shadows)
{
    if (shadows->locals_depth)
        EMIT(shadows->emitter, leave, shadows->locals_depth);
    objects_check_redzones(shadows->emitter, shadows->function);
}

/* Takes as much more stack as the runtime says, and touches its far end. */
static void emit_stack_padding(struct shadows *shadows, LLVMValueRef size)
{
    struct emitter *emitter = shadows->emitter;
    if (ir_has_attribute(shadows->function, "sanitize_address"))
        return;
    LLVMValueRef padding = LLVMBuildArrayAlloca(emitter->builder, LLVMInt8Type(),
                                                EMIT(emitter, stack_padding, size), "");
    unaligned_and_volatile(
        LLVMBuildStore(emitter->builder, LLVMConstNull(LLVMInt8Type()), padding));
}

static LLVMValueRef emit_stack_pointer(struct emitter *emitter)
{
    return emit_intrinsic(emitter, "llvm.stacksave", NULL, 0);
}

void objects_emit_unwinding(struct emitter *emitter)
{
    EMIT(emitter, enter, emit_stack_pointer(emitter));
}

static bool has_slots(LLVMValueRef function)
{
    EACH_BLOCK(block, function)
        EACH_INSTRUCTION(instruction, block)
            if (LLVMIsAAllocaInst(instruction))
                return true;
    return false;
}

/* A longjmp may have left redzones behind where this frame now lies. A function that is inlined has
 * no frame of its own. */
static LLVMValueRef emit_entering(struct emitter *emitter, LLVMValueRef function)
{
    return EMIT(emitter, enter,
                ir_has_attribute(function, "alwaysinline")
                    ? emit_stack_pointer(emitter)
                    : emit_intrinsic(emitter, "llvm.addressofreturnaddress", NULL, 0));
}

void objects_instrument_entry(struct shadows *shadows)
{
    struct emitter *emitter = shadows->emitter;
    if (!has_slots(shadows->function))
        return;
    uint64_t largest = 0; /* An optimiser may let the others share its room. */
    value_array objects = {0};
    EACH_SLOT(slot, shadows->function)
        if (is_object(emitter, slot))
            ARRAY_PUSH(objects, slot);
    objects_fill_redzones(emitter, shadows->function);
    shadows->locals_depth = emit_entering(emitter, shadows->function);
    ARRAY_EACH(slot, objects) {
        const uint64_t size = objects_size(emitter, *slot);
        largest = MAX(largest, is_array(*slot) ? size : 0);
        EMIT(emitter, local, *slot, ir_u64(1), ir_u32(0), ir_u64(size), ir_u32(redzone_of(*slot)),
             objects_name(emitter, *slot));
    }
    ARRAY_FREE(objects);
    if (largest >= LARGE_ARRAY)
        emit_stack_padding(shadows, ir_u64(largest));
}

void objects_instrument_alloca(struct shadows *shadows, LLVMValueRef alloca)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef count = LLVMGetOperand(alloca, 0);
    const uint64_t each = LLVMABISizeOfType(emitter->layout, LLVMGetAllocatedType(alloca));
    if (ir_is_fixed_slot(alloca) || !each)
        return;
    const uint32_t redzone = ir_has_attribute(shadows->function, "sanitize_address") ? 0 : REDZONE;
    emitter_before(emitter, alloca);
    losses_emit_unfollowed(emitter, alloca, shadow_of(shadows, count));
    LLVMValueRef more = LLVMConstInt(LLVMTypeOf(count), (redzone + each - 1) / each, false);
    LLVMSetOperand(alloca, 0, LLVMBuildAdd(emitter->builder, count, more, ""));
    emitter_after(emitter, alloca);
    EMIT(emitter, local, alloca, count, shadow_of(shadows, count), ir_u64(each), ir_u32(redzone),
         objects_name(emitter, alloca));
    if (!LLVMIsAConstant(count))
        emit_stack_padding(
            shadows, LLVMBuildMul(emitter->builder, emit_bits(emitter, count), ir_u64(each), ""));
}
