#include "compiler/function.h"

#include "compiler/access.h"
#include "compiler/arithmetic.h"
#include "compiler/atomics.h"
#include "compiler/builtins.h"
#include "compiler/calls.h"
#include "compiler/library.h"
#include "compiler/losses.h"
#include "compiler/objects.h"
#include "compiler/spins.h"
#include "compiler/vectors.h"

/* The offset of the last test that a switch makes from its first branch, as a function of its
 * value. LLVM turns most of these into a table. */
static LLVMValueRef arm_function(struct emitter *emitter, const struct site *site)
{
    LLVMTypeRef type = LLVMTypeOf(site_condition(site));
    LLVMValueRef function =
        emitter_add_inline(emitter, LLVMFunctionType(LLVMInt32Type(), &type, 1, false));
    LLVMBasicBlockRef entry = LLVMAppendBasicBlock(function, "");
    LLVMBasicBlockRef done = LLVMAppendBasicBlock(function, "");
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef choice = LLVMBuildSwitch(builder, LLVMGetParam(function, 0), done, site->count);
    LLVMPositionBuilderAtEnd(builder, done);
    LLVMValueRef offset = LLVMBuildPhi(builder, LLVMInt32Type(), "");
    LLVMBuildRet(builder, offset);
    LLVMAddIncoming(offset, (LLVMValueRef[]){ir_u32(2 * site->count - 1)}, &entry, 1);
    for (uint32_t i = 0; i < site->count; i++) {
        LLVMBasicBlockRef arm = LLVMInsertBasicBlock(done, "");
        LLVMPositionBuilderAtEnd(builder, arm);
        LLVMBuildBr(builder, done);
        LLVMAddCase(choice, site_label(site, i), arm);
        LLVMAddIncoming(offset, (LLVMValueRef[]){ir_u32(2 * i)}, &arm, 1);
    }
    LLVMDisposeBuilder(builder);
    return function;
}

/* For a switch that is no site, or that is wider than the 64 bits of a condition. */
static void emit_hidden_tests(struct shadows *shadows, const struct site *site)
{
    for (uint32_t i = 0; i < site->count; i++) {
        LLVMValueRef matches = LLVMBuildICmp(shadows->emitter->builder, LLVMIntEQ,
                                             site_condition(site), site_label(site, i), "");
        EMIT(shadows->emitter, check, arithmetic_follow(shadows, matches, site->anchor), matches);
    }
}

static void instrument_site(struct shadows *shadows, const struct site *site)
{
    struct emitter *emitter = shadows->emitter;
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef condition = site_condition(site), offset;
    emitter_before(emitter, site->anchor);
    if (LLVMIsASwitchInst(site->anchor)) {
        LLVMValueRef arm = arm_function(emitter, site);
        offset = LLVMBuildCall2(builder, LLVMGlobalGetValueType(arm), arm, &condition, 1, "");
        offset = LLVMBuildAdd(builder, offset, ir_u32(2 * site->first), "");
    } else {
        offset = LLVMBuildSub(builder, ir_u32(2 * site->first + 1),
                              LLVMBuildZExt(builder, condition, LLVMInt32Type(), ""), "");
    }
    LLVMValueRef first = LLVMBuildLoad2(builder, LLVMInt32Type(), emitter->first_branch, "");
    LLVMValueRef branch = LLVMBuildAdd(builder, first, offset, "");
    if (shadow_width(shadows, condition) > 64)
        emit_hidden_tests(shadows, site);
    else if (shadow_width(shadows, condition))
        EMIT(emitter, branch, branch, shadow_of(shadows, condition), condition);
    EMIT(emitter, step, branch);
    if (LLVMIsASelectInst(site->anchor))
        shadow_set(shadows, site->anchor, arithmetic_emit_chosen(shadows, site->anchor));
}

/* The branches that clang makes for its own ends, such as a sanitizer's checks, are hidden ones. */
static void instrument_own_branch(struct shadows *shadows, LLVMValueRef branch)
{
    if (!LLVMIsConditional(branch))
        return;
    LLVMValueRef condition = LLVMGetCondition(branch);
    emitter_before(shadows->emitter, branch);
    EMIT(shadows->emitter, check, shadow_of(shadows, condition), condition);
}

static void instrument_own_switch(struct shadows *shadows, LLVMValueRef choice)
{
    const struct site site = {choice, .count = LLVMGetNumSuccessors(choice) - 1};
    emitter_before(shadows->emitter, choice);
    if (shadow_reaches(shadows, choice))
        emit_hidden_tests(shadows, &site);
}

/* What threw may have been code that is not instrumented, and have decided that unseen. */
static void instrument_landing_pad(struct shadows *shadows, LLVMValueRef pad)
{
    struct emitter *emitter = shadows->emitter;
    emitter_after(emitter, pad);
    objects_emit_unwinding(emitter);
    EMIT(emitter, unfollowed, emit_is_checked(emitter), losses_place(emitter, pad, "an exception"),
         ir_u32(LLVMGetDebugLocLine(pad)));
}

static void instrument_indirect_jump(struct shadows *shadows, LLVMValueRef jump)
{
    LLVMValueRef target = LLVMGetOperand(jump, 0);
    emitter_before(shadows->emitter, jump);
    EMIT(shadows->emitter, jump, shadow_of(shadows, target), target);
}

static void instrument_aggregate(struct shadows *shadows, LLVMValueRef instruction)
{
    LLVMValueRef pair = LLVMGetOperand(instruction, 0);
    if (shadow_parts(shadows, LLVMTypeOf(pair)) != MAX_PARTS)
        return;
    const uint32_t part = LLVMGetIndices(instruction)[0];
    if (LLVMIsAExtractValueInst(instruction)) {
        shadow_set(shadows, instruction, shadow_of_part(shadows, pair, part));
        return;
    }
    shadow_set_part(shadows, instruction, part, shadow_of(shadows, LLVMGetOperand(instruction, 1)));
    shadow_set_part(shadows, instruction, !part, shadow_of_part(shadows, pair, !part));
}

static void instrument_call(struct shadows *shadows, LLVMValueRef call)
{
    if (LLVMIsAMemIntrinsic(call))
        access_instrument_block(shadows, call);
    else if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
        losses_instrument_assembly(shadows, call);
    else if (!builtins_instrument(shadows, call))
        calls_instrument_call(shadows, call);
}

static void instrument(struct shadows *shadows, LLVMValueRef instruction)
{
    if (vectors_instrument(shadows, instruction))
        return;
    switch (ir_opcode(instruction)) {
    case LLVMPHI:
        break;
    case LLVMAlloca:
        objects_instrument_alloca(shadows, instruction);
        break;
    case LLVMLoad:
        access_instrument_load(shadows, instruction);
        break;
    case LLVMStore:
        access_instrument_store(shadows, instruction);
        break;
    case LLVMGetElementPtr:
        access_instrument_address(shadows, instruction);
        break;
    case LLVMCall:
    case LLVMInvoke:
        instrument_call(shadows, instruction);
        break;
    case LLVMRet:
        calls_instrument_return(shadows, instruction);
        break;
    case LLVMCallBr:
        losses_instrument(shadows, instruction);
        losses_emit_unfollowed(shadows->emitter, instruction, emit_is_checked(shadows->emitter));
        break;
    case LLVMAtomicRMW:
        atomics_instrument_update(shadows, instruction);
        break;
    case LLVMAtomicCmpXchg:
        atomics_instrument_exchange(shadows, instruction);
        break;
    case LLVMBr:
        instrument_own_branch(shadows, instruction);
        break;
    case LLVMSwitch:
        instrument_own_switch(shadows, instruction);
        break;
    case LLVMLandingPad:
        instrument_landing_pad(shadows, instruction);
        break;
    case LLVMExtractValue:
    case LLVMInsertValue:
        instrument_aggregate(shadows, instruction);
        break;
    case LLVMIndirectBr:
        instrument_indirect_jump(shadows, instruction);
        break;
    default:
        arithmetic_instrument(shadows, instruction);
    }
}

/* The phi of `a && b` has been decided by its operands. It has no name, unlike one that stands for
 * a variable, such as the result of a function that returns _Bool. */
static bool is_decided(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) && LLVMTypeOf(value) == LLVMInt1Type() && !*ir_name(value) &&
           !library_has(ir_function_of(value));
}

static bool reads_memory(LLVMValueRef instruction)
{
    const LLVMOpcode opcode = ir_opcode(instruction);
    return opcode == LLVMLoad || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg;
}

/* The values that a parameter, a load or a call flows into. The others are always concrete: this
 * spares a loop's counter its shadow. */
static struct map find_tainted(LLVMValueRef function, const value_array *instructions)
{
    struct map tainted = {0};
    value_array pending = {0};
    for (uint32_t i = 0; i < LLVMCountParams(function); i++)
        ARRAY_PUSH(pending, LLVMGetParam(function, i));
    ARRAY_EACH(instruction, *instructions)
        if (reads_memory(*instruction) || ir_is_call(*instruction))
            ARRAY_PUSH(pending, *instruction);
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        if (is_decided(value) || !map_add(&tainted, ir_key(value)))
            continue;
        for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
            ARRAY_PUSH(pending, LLVMGetUser(use));
    }
    ARRAY_FREE(pending);
    return tainted;
}

/* Gives the phis that need one a shadow with no operands yet, and returns them. */
static value_array open_phis(struct shadows *shadows, const value_array *instructions)
{
    value_array phis = {0};
    struct map tainted = find_tainted(shadows->function, instructions);
    ARRAY_EACH(phi, *instructions) {
        if (!LLVMIsAPHINode(*phi) || shadow_parts(shadows, LLVMTypeOf(*phi)) != 1 ||
            !map_find(&tainted, ir_key(*phi)))
            continue;
        emitter_before(shadows->emitter, *phi);
        shadow_set(shadows, *phi, LLVMBuildPhi(shadows->emitter->builder, LLVMInt32Type(), ""));
        ARRAY_PUSH(phis, *phi);
    }
    map_free(&tainted);
    return phis;
}

static void close_phi(struct shadows *shadows, LLVMValueRef phi)
{
    for (uint32_t i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef shadow = shadow_of(shadows, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(shadow_of(shadows, phi), &shadow, &block, 1);
    }
}

static value_array list_instructions(LLVMValueRef function)
{
    value_array instructions = {0};
    struct flow flow;
    flow_build(&flow, function);
    ARRAY_EACH(block, flow.blocks)
        EACH_INSTRUCTION(instruction, block->ref)
            ARRAY_PUSH(instructions, instruction);
    flow_free(&flow);
    return instructions;
}

void function_instrument(struct emitter *emitter, struct sites *sites, LLVMValueRef function)
{
    struct shadows shadows = {.emitter = emitter, .function = function};
    objects_add_redzones(emitter, function);
    spins_instrument(emitter, function);
    value_array instructions = list_instructions(function);
    value_array phis = open_phis(&shadows, &instructions);
    emitter_before(emitter, ir_first_statement(function));
    objects_instrument_entry(&shadows);
    calls_instrument_entry(&shadows);
    ARRAY_EACH(instruction, instructions) {
        const struct site *site = sites_at(sites, *instruction);
        if (site)
            instrument_site(&shadows, site);
        else
            instrument(&shadows, *instruction);
    }
    ARRAY_EACH(phi, phis)
        close_phi(&shadows, *phi);
    ARRAY_FREE(phis);
    ARRAY_FREE(instructions);
    map_free(&shadows.values);
}
