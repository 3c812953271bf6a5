/* Small conveniences over the LLVM C API, the same for typed and for opaque pointers. */
#pragma once

#include "base/map.h"
#include "base/memory.h"

#include <llvm-c/Core.h>

#define EACH_FUNCTION(function, module)                                     \
    for (LLVMValueRef(function) = LLVMGetFirstFunction(module); (function); \
         (function) = LLVMGetNextFunction(function))
#define EACH_BLOCK(block, function)                                            \
    for (LLVMBasicBlockRef(block) = LLVMGetFirstBasicBlock(function); (block); \
         (block) = LLVMGetNextBasicBlock(block))
#define EACH_INSTRUCTION(instruction, block)                                        \
    for (LLVMValueRef(instruction) = LLVMGetFirstInstruction(block); (instruction); \
         (instruction) = LLVMGetNextInstruction(instruction))

#define EACH_USE(use, value) \
    for (LLVMUseRef(use) = LLVMGetFirstUse(value); (use); (use) = LLVMGetNextUse(use))

#define FUNCTION_INDEX ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

typedef ARRAY(LLVMValueRef) value_array;

/* An LLVM object as the key of a map. */
static inline uint64_t ir_key(const void *object)
{
    return (uintptr_t)object;
}

const char *ir_name(LLVMValueRef value);
bool ir_name_starts(LLVMValueRef value, const char *prefix);
bool ir_block_starts(LLVMBasicBlockRef block, const char *prefix);

/* Of an instruction or a constant expression; 0 for any other value. */
LLVMOpcode ir_opcode(LLVMValueRef value);
bool ir_is_call(LLVMValueRef value);
/* The function that a call names, through casts and aliases; NULL if it is indirect. */
LLVMValueRef ir_callee(LLVMValueRef call);
void ir_set_callee(LLVMValueRef call, LLVMValueRef callee);
/* The front end marks a call as a tail call only where it must be one. Nothing may follow that. */
bool ir_is_tail_call(LLVMValueRef value);
LLVMValueRef ir_function_of(LLVMValueRef instruction);
/* The object that an address points into, through casts and element addresses. */
LLVMValueRef ir_base_object(LLVMValueRef address);
/* Of a cast or an element address, itself. */
bool ir_has_variable_index(LLVMValueRef address);
/* True for a local variable, and false for what alloca() or an array of variable length takes. */
bool ir_is_fixed_slot(LLVMValueRef value);
/* The place after the frame's fixed slots, which must stay in the entry block. */
LLVMValueRef ir_first_statement(LLVMValueRef function);

/* True if `type` is of this kind, or has a member or an element that is. */
bool ir_type_holds(LLVMTypeRef type, LLVMTypeKind kind);
/* True if the linker or the loader may put another definition in the place of `global`. */
bool ir_may_be_replaced(LLVMValueRef global);

/* True of the tables and type names that C++ keeps for a class. */
static inline bool ir_is_of_classes(LLVMValueRef global)
{
    return ir_name_starts(global, "_ZT");
}

bool ir_is_pointer(LLVMValueRef value);
/* True for a null pointer, and for an address in a string literal. */
bool ir_is_literal(LLVMValueRef pointer);
bool ir_is_operand(LLVMValueRef value, LLVMValueRef instruction);
/* True for a call of setjmp or its like. */
bool ir_returns_twice(LLVMValueRef instruction);

uint32_t ir_attribute_kind(const char *name);
bool ir_has_attribute(LLVMValueRef function, const char *name);
void ir_add_attribute(LLVMValueRef function, const char *name);
void ir_remove_attribute(LLVMValueRef function, const char *name);
/* A mark is an attribute that is named by a string: one of our own, or one of LLVM's. */
void ir_mark(LLVMValueRef function, const char *mark);
bool ir_is_marked(LLVMValueRef function, const char *mark);
uint32_t ir_metadata_kind(const char *name);

/* Inline assembly with side effects, to be called as a function of `type`. */
LLVMValueRef ir_assembly(LLVMTypeRef type, const char *code, const char *constraints);

/* A private constant of the module, with a copy of `bytes`. */
LLVMValueRef ir_constant_data(LLVMModuleRef module, const void *bytes, size_t size);

/* Runs a pipeline in the syntax of `opt -passes`. */
void ir_run_passes(LLVMModuleRef module, const char *pipeline);

static inline LLVMValueRef ir_u32(uint64_t value)
{
    return LLVMConstInt(LLVMInt32Type(), value, false);
}

static inline LLVMValueRef ir_u64(uint64_t value)
{
    return LLVMConstInt(LLVMInt64Type(), value, false);
}
