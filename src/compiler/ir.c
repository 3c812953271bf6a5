#include "compiler/ir.h"

#include <assert.h>
#include <llvm-c/Transforms/PassBuilder.h>

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool ir_name_starts(LLVMValueRef value, const char *prefix)
{
    return strncmp(ir_name(value), prefix, strlen(prefix)) == 0;
}

bool ir_block_starts(LLVMBasicBlockRef block, const char *prefix)
{
    return ir_name_starts(LLVMBasicBlockAsValue(block), prefix);
}

LLVMOpcode ir_opcode(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool ir_is_call(LLVMValueRef value)
{
    return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value);
}

LLVMValueRef ir_callee(LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    while (ir_opcode(callee) == LLVMBitCast || LLVMIsAGlobalAlias(callee))
        callee = LLVMGetOperand(callee, 0);
    return LLVMIsAFunction(callee);
}

void ir_set_callee(LLVMValueRef call, LLVMValueRef callee)
{
    LLVMSetOperand(call, (uint32_t)LLVMGetNumOperands(call) - 1, callee);
}

bool ir_is_tail_call(LLVMValueRef value)
{
    return value && LLVMIsACallInst(value) && LLVMIsTailCall(value);
}

LLVMValueRef ir_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMValueRef ir_base_object(LLVMValueRef address)
{
    while (ir_opcode(address) == LLVMBitCast || ir_opcode(address) == LLVMGetElementPtr)
        address = LLVMGetOperand(address, 0);
    return address;
}

bool ir_has_variable_index(LLVMValueRef address)
{
    for (uint32_t i = 1; i < (uint32_t)LLVMGetNumOperands(address); i++)
        if (!LLVMIsAConstant(LLVMGetOperand(address, i)))
            return true;
    return false;
}

bool ir_is_fixed_slot(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)) &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(value, 0)) == 1;
}

LLVMValueRef ir_first_statement(LLVMValueRef function)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (ir_is_fixed_slot(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

bool ir_type_holds(LLVMTypeRef type, LLVMTypeKind kind)
{
    const LLVMTypeKind own = LLVMGetTypeKind(type);
    if (own != kind && own == LLVMArrayTypeKind)
        return ir_type_holds(LLVMGetElementType(type), kind);
    for (uint32_t i = 0; own == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        if (ir_type_holds(LLVMStructGetTypeAtIndex(type, i), kind))
            return true;
    return own == kind;
}

static bool has_flag(LLVMModuleRef module, const char *flag)
{
    return LLVMGetModuleFlag(module, flag, strlen(flag)) != NULL;
}

bool ir_may_be_replaced(LLVMValueRef global)
{
    LLVMModuleRef module = LLVMGetGlobalParent(global);
    const bool is_for_library = has_flag(module, "PIC Level") && !has_flag(module, "PIE Level");
    const LLVMLinkage linkage = LLVMGetLinkage(global);
    if (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage)
        return false;
    return linkage != LLVMExternalLinkage ||
           (is_for_library && LLVMGetVisibility(global) == LLVMDefaultVisibility);
}

bool ir_is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

bool ir_is_literal(LLVMValueRef pointer)
{
    return LLVMIsNull(pointer) || ir_name_starts(ir_base_object(pointer), ".str");
}

bool ir_is_operand(LLVMValueRef value, LLVMValueRef instruction)
{
    for (uint32_t i = 0; i < (uint32_t)LLVMGetNumOperands(instruction); i++)
        if (LLVMGetOperand(instruction, i) == value)
            return true;
    return false;
}

bool ir_returns_twice(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_is_call(instruction) ? ir_callee(instruction) : NULL;
    return callee && ir_has_attribute(callee, "returns_twice");
}

uint32_t ir_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, FUNCTION_INDEX, ir_attribute_kind(name)) != NULL;
}

void ir_add_attribute(LLVMValueRef function, const char *name)
{
    LLVMAddAttributeAtIndex(
        function, FUNCTION_INDEX,
        LLVMCreateEnumAttribute(LLVMGetGlobalContext(), ir_attribute_kind(name), 0));
}

void ir_remove_attribute(LLVMValueRef function, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, FUNCTION_INDEX, ir_attribute_kind(name));
}

void ir_mark(LLVMValueRef function, const char *mark)
{
    LLVMAddTargetDependentFunctionAttr(function, mark, "");
}

bool ir_is_marked(LLVMValueRef function, const char *mark)
{
    return LLVMGetStringAttributeAtIndex(function, FUNCTION_INDEX, mark, (uint32_t)strlen(mark));
}

uint32_t ir_metadata_kind(const char *name)
{
    return LLVMGetMDKindID(name, (uint32_t)strlen(name));
}

/* Older versions do not take the texts as constant. */
LLVMValueRef ir_assembly(LLVMTypeRef type, const char *code, const char *constraints)
{
    return LLVMGetInlineAsm(type, (char *)code, strlen(code), (char *)constraints,
                            strlen(constraints), true, false, LLVMInlineAsmDialectATT, false);
}

LLVMValueRef ir_constant_data(LLVMModuleRef module, const void *bytes, size_t size)
{
    LLVMValueRef data = LLVMConstString(bytes, (uint32_t)size, true);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(data), "pathsmith.data");
    LLVMSetInitializer(global, data);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, 8);
    return global;
}

void ir_run_passes(LLVMModuleRef module, const char *pipeline)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    const LLVMErrorRef unparsed = LLVMRunPasses(module, pipeline, NULL, options);
    assert(!unparsed);
    LLVMDisposePassBuilderOptions(options);
}
