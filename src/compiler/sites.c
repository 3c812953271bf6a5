/* clang leaves no branch for `c ? 1 : 2`, only a select, nor for the last operand of `a && b` where
 * it needs the value, only a phi. Both are decisions of the source. A branch on such a phi is not:
 * its operands have decided it. Nor are the branches that clang makes for its own ends. */
#include "compiler/sites.h"

#include <llvm/Config/llvm-config.h>

static bool is_truth_value(LLVMValueRef value)
{
    return LLVMTypeOf(value) == LLVMInt1Type();
}

/* True unless `value` is a constant, or only passes on what earlier decisions settled. */
static bool is_undecided(LLVMValueRef value)
{
    while (ir_opcode(value) == LLVMXor && LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
        value = LLVMGetOperand(value, 0);
    return !LLVMIsAConstant(value) && !LLVMIsAPHINode(value);
}

/* By the name of the block that it leads to, or of what it tests. */
static bool is_clangs_own(LLVMValueRef terminator)
{
    static const char *const blocks[] = {"vaarg.",        "complex_", "cmpxchg.", "catch",
                                         "init",          "delete.",  "new.",     "arrayctor.",
                                         "arraydestroy.", "cast.",    "memptr.",  "dynamic_cast.",
                                         "typeid.",       "ehspec.",  "dtor.",    "adjust."};
    for (size_t i = 0; i < LENGTH(blocks); i++)
        if (ir_block_starts(LLVMGetSuccessor(terminator, 0), blocks[i]))
            return true;
    return LLVMGetMetadata(terminator, ir_metadata_kind("nosanitize")) ||
           ir_name_starts(LLVMGetOperand(terminator, 0), "cleanup.") ||
           ir_name_starts(LLVMGetOperand(terminator, 0), "arrayinit.");
}

/* `new T[n]` asks for all of memory if its size overflows. Such a choice has no name. */
static bool sizes_array(LLVMValueRef select)
{
    return !*ir_name(select) && LLVMGetOperand(select, 1) == ir_u64(UINT64_MAX);
}

/* The phi of && or || that `jump` leads to, or NULL. */
static LLVMValueRef merge_after(LLVMValueRef jump)
{
    LLVMValueRef phi = LLVMGetFirstInstruction(LLVMGetSuccessor(jump, 0));
    return LLVMIsAPHINode(phi) && is_truth_value(phi) ? phi : NULL;
}

static LLVMValueRef last_operand(LLVMValueRef jump, LLVMValueRef phi)
{
    for (uint32_t i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == LLVMGetInstructionParent(jump))
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

/* How many decisions are made at `site->anchor`. */
static uint32_t examine(struct site *site)
{
    LLVMValueRef anchor = site->anchor;
    switch (ir_opcode(anchor)) {
    case LLVMSelect:
        return is_truth_value(site_condition(site)) && is_undecided(site_condition(site)) &&
               !sizes_array(anchor);
    case LLVMSwitch:
        return is_clangs_own(anchor) ? 0 : LLVMGetNumSuccessors(anchor) - 1;
    case LLVMBr:
        if (LLVMIsConditional(anchor))
            return !is_clangs_own(anchor) && is_undecided(site_condition(site));
        site->merge = merge_after(anchor);
        return site->merge && is_undecided(site_condition(site));
    default:
        return 0;
    }
}

static void add(struct sites *sites, struct site site)
{
    *map_insert(&sites->by_anchor, ir_key(site.anchor)) = sites->list.count;
    ARRAY_PUSH(sites->list, site);
}

void sites_find(struct sites *sites, LLVMValueRef function, struct flow *flow)
{
    EACH_BLOCK(block, function) {
        if (!flow_find(flow, block))
            continue;
        EACH_INSTRUCTION(instruction, block) {
            struct site site = {.anchor = instruction, .first = sites->decision_count};
            site.count = examine(&site);
            if (!site.count)
                continue;
            add(sites, site);
            sites->decision_count += site.count;
        }
    }
}

void sites_copy(struct sites *sites, LLVMValueRef copy, struct sites *known, LLVMValueRef original)
{
    LLVMBasicBlockRef copied_block = LLVMGetFirstBasicBlock(copy);
    EACH_BLOCK(block, original) {
        LLVMValueRef anchor = LLVMGetFirstInstruction(copied_block);
        EACH_INSTRUCTION(instruction, block) {
            const struct site *site = sites_at(known, instruction);
            if (site)
                add(sites, (struct site){anchor, site->merge ? merge_after(anchor) : NULL,
                                         site->first, site->count});
            anchor = LLVMGetNextInstruction(anchor);
        }
        copied_block = LLVMGetNextBasicBlock(copied_block);
    }
}

void sites_free(struct sites *sites)
{
    ARRAY_FREE(sites->list);
    map_free(&sites->by_anchor);
}

const struct site *sites_at(struct sites *sites, LLVMValueRef instruction)
{
    const uint64_t *index = map_find(&sites->by_anchor, ir_key(instruction));
    return index ? &sites->list.items[*index] : NULL;
}

LLVMValueRef site_condition(const struct site *site)
{
    return site->merge ? last_operand(site->anchor, site->merge) : LLVMGetOperand(site->anchor, 0);
}

LLVMValueRef site_label(const struct site *site, uint32_t index)
{
#if LLVM_VERSION_MAJOR < 22
    return LLVMGetOperand(site->anchor, 2 + 2 * index);
#else
    return LLVMGetSwitchCaseValue(site->anchor, 1 + index);
#endif
}
