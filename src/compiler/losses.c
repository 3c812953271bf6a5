#include "compiler/losses.h"

#include "base/demangle.h"
#include "compiler/library.h"

#include <llvm-c/DebugInfo.h>

enum { LONGEST_NAME = 72 }; /* It leaves a notice room for the place. */

LLVMValueRef losses_place(struct emitter *emitter, LLVMValueRef instruction, const char *what)
{
    uint32_t length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    size_t source_length;
    const char *source = LLVMGetSourceFileName(emitter->module, &source_length);
    if (length && library_has(ir_function_of(instruction))) {
        length -= (uint32_t)(basename(file) - file);
        file = basename(file);
    }
    char *name = demangle(what);
    char *text = memory_format("%.*s at %.*s", LONGEST_NAME, name,
                               (int)(length ? length : source_length), length ? file : source);
    LLVMValueRef place = emitter_string(emitter, text, strlen(text));
    free(text);
    free(name);
    return place;
}

/* The functions of <immintrin.h> have no lines, and so use that of their call. */
static bool has_lines(LLVMValueRef function)
{
    return LLVMGetSubprogram(function) || !ir_has_attribute(function, "alwaysinline");
}

void losses_emit_line(struct emitter *emitter, LLVMValueRef call)
{
    if (ir_callee(call) && !has_lines(ir_callee(call)) && LLVMGetDebugLocLine(call))
        emit_put(emitter, FIELD(line), ir_u32(LLVMGetDebugLocLine(call)));
}

static LLVMValueRef line_of(struct emitter *emitter, LLVMValueRef instruction)
{
    return has_lines(ir_function_of(instruction)) ? ir_u32(LLVMGetDebugLocLine(instruction))
                                                  : emit_get(emitter, FIELD(line));
}

/* NULL for a type that has shadows. */
static const char *describe_type(LLVMValueRef value)
{
    switch (LLVMGetTypeKind(LLVMTypeOf(value))) {
    case LLVMVectorTypeKind:
        return "vector code";
    case LLVMFP128TypeKind:
        return "__float128";
    case LLVMHalfTypeKind:
        return "_Float16";
    default:
        return NULL;
    }
}

static const char *describe(LLVMValueRef instruction)
{
    const uint32_t count = (uint32_t)LLVMGetNumOperands(instruction);
    if (LLVMIsAInlineAsm(LLVMGetOperand(instruction, count - 1)))
        return "inline assembly";
    if (LLVMIsAAllocaInst(instruction))
        return "an array of variable length";
    const char *type = describe_type(instruction);
    type = type ? type : describe_type(LLVMGetOperand(instruction, 0));
    if (type)
        return type;
    if (!ir_is_call(instruction))
        return "wide arithmetic";
    return ir_callee(instruction) ? ir_name(ir_callee(instruction)) : "an indirect call";
}

void losses_emit_unfollowed(struct emitter *emitter, LLVMValueRef instruction, LLVMValueRef cause)
{
    if (cause != ir_u32(0))
        EMIT(emitter, unfollowed, cause, losses_place(emitter, instruction, describe(instruction)),
             line_of(emitter, instruction));
}

void losses_instrument_operand(struct shadows *shadows, LLVMValueRef instruction, uint32_t index)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef shadow = shadow_of(shadows, LLVMGetOperand(instruction, index));
    emitter_before(emitter, instruction);
    if (shadow != ir_u32(0))
        EMIT(emitter, lose, shadow, losses_place(emitter, instruction, describe(instruction)),
             line_of(emitter, instruction));
}

void losses_instrument(struct shadows *shadows, LLVMValueRef instruction)
{
    for (uint32_t i = 0; i < (uint32_t)LLVMGetNumOperands(instruction); i++)
        losses_instrument_operand(shadows, instruction, i);
}

static void emit_memory_loss(struct emitter *emitter, LLVMValueRef instruction,
                             LLVMValueRef address, uint64_t size)
{
    EMIT(emitter, lose_memory, address, ir_u64(size),
         losses_place(emitter, instruction, describe(instruction)), line_of(emitter, instruction));
}

void losses_instrument_load(struct shadows *shadows, LLVMValueRef load)
{
    losses_instrument(shadows, load);
    emit_memory_loss(shadows->emitter, load, LLVMGetOperand(load, 0),
                     LLVMStoreSizeOfType(shadows->emitter->layout, LLVMTypeOf(load)));
}

/* LLVM 14 has no call that gives the text of assembly, but it prints it as the first string. */
static bool is_empty(LLVMValueRef assembly)
{
    char *printed = LLVMPrintValueToString(assembly);
    const char *words = strstr(printed, " asm ");
    const char *text = words ? strchr(words, '"') : NULL;
    const bool empty = text && text[1] == '"';
    LLVMDisposeMessage(printed);
    return empty;
}

/* Empty assembly only hides things from the optimiser: what goes in comes out. */
void losses_instrument_assembly(struct shadows *shadows, LLVMValueRef call)
{
    const uint32_t count = (uint32_t)LLVMGetNumOperands(call) - 1;
    if (is_empty(LLVMGetOperand(call, count))) {
        if (count && LLVMTypeOf(LLVMGetOperand(call, 0)) == LLVMTypeOf(call))
            shadow_set(shadows, call, shadow_of(shadows, LLVMGetOperand(call, 0)));
        return;
    }
    losses_instrument(shadows, call);
    losses_emit_unfollowed(shadows->emitter, call, emit_is_checked(shadows->emitter));
    for (uint32_t i = 0; i < count; i++)
        if (ir_is_pointer(LLVMGetOperand(call, i)))
            emit_memory_loss(shadows->emitter, call, LLVMGetOperand(call, i), 1);
}
