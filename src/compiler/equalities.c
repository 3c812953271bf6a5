#include "compiler/equalities.h"

#include "base/hash.h"
#include "protocol/checksum.h"

bool equalities_may_be_checksum(LLVMValueRef value)
{
    while (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value))
        value = LLVMGetOperand(value, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    return !LLVMIsAConstant(value) && !LLVMIsAPtrToIntInst(value) &&
           (type == LLVMInt16Type() || type == LLVMInt32Type() || type == LLVMInt64Type());
}

static bool is_candidate(LLVMValueRef instruction)
{
    return LLVMIsAICmpInst(instruction) && LLVMGetDebugLocLine(instruction) &&
           (LLVMGetICmpPredicate(instruction) == LLVMIntEQ ||
            LLVMGetICmpPredicate(instruction) == LLVMIntNE) &&
           equalities_may_be_checksum(LLVMGetOperand(instruction, 0)) &&
           equalities_may_be_checksum(LLVMGetOperand(instruction, 1)) &&
           LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(instruction, 0))) <= 64;
}

static uint32_t site_of(LLVMValueRef comparison)
{
    uint32_t length = 0;
    const char *file = LLVMGetDebugLocFilename(comparison, &length);
    const char *slash = memrchr(file, '/', length), *name = slash ? slash + 1 : file;
    return (uint32_t)hash_combine(hash_combine(hash_bytes(name, (size_t)(file + length - name)),
                                               LLVMGetDebugLocLine(comparison)),
                                  LLVMGetDebugLocColumn(comparison));
}

LLVMValueRef equalities_emit_shadow(struct shadows *shadows, LLVMValueRef comparison,
                                    LLVMValueRef shadow)
{
    if (!is_candidate(comparison))
        return shadow;
    LLVMBuilderRef builder = shadows->emitter->builder;
    LLVMValueRef a = LLVMGetOperand(comparison, 0), b = LLVMGetOperand(comparison, 1);
    LLVMValueRef is_dropped =
        EMIT(shadows->emitter, equality, ir_u32(site_of(comparison)), shadow_of(shadows, a),
             shadow_of(shadows, b), a, b, ir_u32(shadow_width(shadows, a)));
    return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, is_dropped, ""), shadow, ir_u32(0),
                           "");
}

static LLVMValueRef filter_of(LLVMModuleRef module)
{
    static const char name[] = HOOK_PREFIX "checksums";
    LLVMValueRef filter = LLVMGetNamedGlobal(module, name);
    return filter
               ? filter
               : LLVMAddGlobal(module, LLVMArrayType(LLVMInt8Type(), CHECKSUM_FILTER_SIZE), name);
}

/* It takes what the hook `verify` does, and calls that only if the filter says so. */
static LLVMValueRef add_verifier(struct emitter *emitter)
{
    LLVMValueRef hook = emitter->hooks[HOOK_verify], filter = filter_of(emitter->module),
                 arguments[3];
    LLVMValueRef verifier = emitter_add_inline(emitter, LLVMGlobalGetValueType(hook));
    LLVMBasicBlockRef entry = LLVMAppendBasicBlock(verifier, ""),
                      usual = LLVMAppendBasicBlock(verifier, ""),
                      known = LLVMAppendBasicBlock(verifier, "");
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMGetParams(verifier, arguments);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef indices[] = {
        ir_u32(0), LLVMBuildURem(builder, arguments[0], ir_u32(CHECKSUM_FILTER_SIZE), "")};
    LLVMValueRef flag = LLVMBuildLoad2(
        builder, LLVMInt8Type(),
        LLVMBuildInBoundsGEP2(builder, LLVMGlobalGetValueType(filter), filter, indices, 2, ""), "");
    LLVMSetMetadata(flag, ir_metadata_kind("nosanitize"), LLVMMDNode(NULL, 0));
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, flag, ""), usual, known);
    LLVMPositionBuilderAtEnd(builder, usual);
    LLVMBuildRet(builder, arguments[2]);
    LLVMPositionBuilderAtEnd(builder, known);
    LLVMBuildRet(builder,
                 LLVMBuildCall2(builder, LLVMGlobalGetValueType(hook), hook, arguments, 3, ""));
    LLVMDisposeBuilder(builder);
    ir_add_attribute(hook, "cold");
    return verifier;
}

void equalities_instrument_fast(struct emitter *emitter, LLVMValueRef function)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef verifier = NULL;
    EACH_BLOCK(block, function) {
        EACH_INSTRUCTION(comparison, block) {
            if (!is_candidate(comparison))
                continue;
            verifier = verifier ? verifier : add_verifier(emitter);
            emitter_before(emitter, comparison);
            LLVMValueRef a = LLVMGetOperand(comparison, 0), b = LLVMGetOperand(comparison, 1);
            LLVMValueRef arguments[] = {ir_u32(site_of(comparison)),
                                        LLVMBuildZExtOrBitCast(builder, a, LLVMInt64Type(), ""),
                                        LLVMBuildZExtOrBitCast(builder, b, LLVMInt64Type(), "")};
            LLVMValueRef other = LLVMBuildCall2(builder, LLVMGlobalGetValueType(verifier), verifier,
                                                arguments, 3, "");
            LLVMSetOperand(comparison, 1,
                           LLVMBuildTruncOrBitCast(builder, other, LLVMTypeOf(b), ""));
        }
    }
}
