/* One hook takes each operation whole, since a guard for each lane would make vector code dozens of
 * times as large. */
#include "compiler/vectors.h"

#include "compiler/arithmetic.h"
#include "compiler/extents.h"
#include "compiler/losses.h"

struct work {
    union vector_operation operation;
    LLVMValueRef operands[VECTOR_RESULT]; /* NULL for those that it does not have. */
};

static bool is_vector(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static uint8_t lanes_of(LLVMValueRef value)
{
    return is_vector(value) ? (uint8_t)LLVMGetVectorSize(LLVMTypeOf(value)) : 1;
}

static uint8_t lane_width(const struct shadows *shadows, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return (uint8_t)emitter_width(shadows->emitter,
                                  is_vector(value) ? LLVMGetElementType(type) : type);
}

static bool is_bundled(const struct shadows *shadows, LLVMValueRef value)
{
    return shadow_is_bundled(shadows, LLVMTypeOf(value));
}

/* Lane n of the result is lane first + n of the operands, for the caller to change. */
static LLVMValueRef picks_from(uint32_t first, uint32_t count)
{
    LLVMValueRef picks[MAX_VECTOR_SIZE];
    for (uint32_t i = 0; i < count; i++)
        picks[i] = LLVMConstInt(LLVMInt8Type(), first + i, false);
    return LLVMConstVector(picks, count);
}

static LLVMValueRef picks_of_shuffle(LLVMValueRef shuffle)
{
    LLVMValueRef picks[MAX_VECTOR_SIZE];
    for (uint32_t i = 0; i < lanes_of(shuffle); i++) {
        const int pick = LLVMGetMaskValue(shuffle, i);
        picks[i] = LLVMConstInt(LLVMInt8Type(), pick < 0 ? NO_LANE : (uint32_t)pick, false);
    }
    return LLVMConstVector(picks, lanes_of(shuffle));
}

static LLVMValueRef splat(LLVMValueRef like, uint64_t value)
{
    LLVMValueRef lanes[MAX_VECTOR_SIZE];
    for (uint32_t i = 0; i < lanes_of(like); i++)
        lanes[i] = LLVMConstInt(LLVMGetElementType(LLVMTypeOf(like)), value, false);
    return LLVMConstVector(lanes, lanes_of(like));
}

/* A count beyond the width gives a constant, which the shift of a lane does not. */
static bool plan_shift(struct shadows *shadows, LLVMValueRef call, struct work *work)
{
    LLVMBuilderRef builder = shadows->emitter->builder;
    LLVMValueRef a = work->operands[0], count = LLVMGetOperand(call, 1);
    shadow_emit_concretisation(shadows, count);
    LLVMValueRef is_within =
        LLVMBuildICmp(builder, LLVMIntULT, count, ir_u32(lane_width(shadows, a)), "");
    LLVMValueRef kept = LLVMBuildSelect(builder, is_within, shadow_of(shadows, a), ir_u32(0), "");
    LLVMValueRef lane =
        LLVMBuildIntCast2(builder, count, LLVMGetElementType(LLVMTypeOf(a)), false, "");
    LLVMValueRef first = LLVMBuildInsertElement(builder, splat(a, 0), lane, ir_u32(0), "");
    work->operands[0] = LLVMBuildFreeze(builder, a, "");
    shadow_set(shadows, work->operands[0], kept);
    work->operands[1] = LLVMBuildShuffleVector(
        builder, first, first, LLVMConstNull(LLVMVectorType(LLVMInt32Type(), lanes_of(a))), "");
    return true;
}

/* Each group of 16 bytes picks from itself, and a pick with its sign set gives 0. */
static bool plan_byte_shuffle(struct shadows *shadows, LLVMValueRef call, struct work *work)
{
    LLVMBuilderRef builder = shadows->emitter->builder;
    LLVMValueRef picks = work->operands[1];
    losses_instrument_operand(shadows, call, 1);
    emitter_after(shadows->emitter, call);
    LLVMValueRef groups =
        LLVMBuildAnd(builder, picks_from(0, lanes_of(picks)), splat(picks, 0x30), "");
    work->operands[1] = NULL;
    work->operands[2] = LLVMBuildOr(
        builder, LLVMBuildAnd(builder, picks, splat(picks, NO_LANE | 15), ""), groups, "");
    return true;
}

static bool plan_intrinsic(struct shadows *shadows, LLVMValueRef call, struct work *work)
{
    static const struct {
        const char *word; /* Of its name. */
        uint8_t form, op;
    } intrinsics[] = {
        {"llvm.smin.", VECTOR_BINARY, COMPOUND_SMIN},
        {"llvm.smax.", VECTOR_BINARY, COMPOUND_SMAX},
        {"llvm.umin.", VECTOR_BINARY, COMPOUND_UMIN},
        {"llvm.umax.", VECTOR_BINARY, COMPOUND_UMAX},
        {"llvm.uadd.sat.", VECTOR_BINARY, COMPOUND_UADD_SAT},
        {"llvm.usub.sat.", VECTOR_BINARY, COMPOUND_USUB_SAT},
        {"llvm.abs.", VECTOR_UNARY, COMPOUND_ABS},
        {"llvm.fabs.", VECTOR_UNARY, COMPOUND_FABS},
        {"llvm.bswap.", VECTOR_UNARY, COMPOUND_BSWAP},
        {".pslli.", VECTOR_BINARY, OP_SHL},
        {".psrli.", VECTOR_BINARY, OP_LSHR},
        {".psrai.", VECTOR_BINARY, OP_ASHR},
        {".pshuf.b", VECTOR_SHUFFLE, 0},
        {".pmovmskb", VECTOR_SIGNS, 0},
        {".movmsk.", VECTOR_SIGNS, 0},
    };
    for (size_t i = 0; i < LENGTH(intrinsics); i++) {
        if (!strstr(ir_name(ir_callee(call)), intrinsics[i].word))
            continue;
        const uint8_t form = work->operation.form = intrinsics[i].form;
        work->operation.lane.op = intrinsics[i].op;
        if (form == VECTOR_UNARY || form == VECTOR_SIGNS)
            work->operands[1] = NULL;
        if (form == VECTOR_SHUFFLE)
            return plan_byte_shuffle(shadows, call, work);
        return form != VECTOR_BINARY || is_vector(work->operands[1]) ||
               plan_shift(shadows, call, work);
    }
    return false;
}

/* A vector of bits becomes a number by its signs. Any other cast keeps the bytes. */
static bool plan_cast(const struct shadows *shadows, LLVMValueRef cast, struct work *work)
{
    LLVMValueRef a = work->operands[0];
    if (lane_width(shadows, a) == 1) {
        work->operation.form = VECTOR_SIGNS;
        return !is_vector(cast);
    }
    LLVMValueRef vector = is_bundled(shadows, a) ? a : cast;
    work->operation.lanes = work->operation.result_lanes = lanes_of(vector);
    work->operation.lane.a_width = work->operation.lane.width = lane_width(shadows, vector);
    work->operands[2] = picks_from(0, lanes_of(vector));
    return lane_width(shadows, cast) > 1;
}

static LLVMValueRef emit_index(struct shadows *shadows, LLVMValueRef index)
{
    shadow_emit_concretisation(shadows, index);
    return LLVMBuildIntCast2(shadows->emitter->builder, index, LLVMInt8Type(), false, "");
}

static bool plan_arithmetic(LLVMValueRef instruction, struct work *work)
{
    bool is_swapped;
    if (!arithmetic_find(instruction, &work->operation.lane, &is_swapped))
        return false;
    if (is_swapped)
        SWAP(work->operands[0], work->operands[1]);
    work->operation.form = work->operands[1] ? VECTOR_BINARY : VECTOR_UNARY;
    const uint8_t op = work->operation.lane.op;
    return op < OP_UDIV || op > OP_SREM || LLVMIsAConstant(work->operands[1]);
}

/* `work` starts as a shuffle of the first two operands. False if it cannot be followed. */
static bool plan(struct shadows *shadows, LLVMValueRef instruction, struct work *work)
{
    LLVMValueRef *operands = work->operands;
    const uint8_t lanes = work->operation.lanes;
    switch (ir_opcode(instruction)) {
    case LLVMCall:
        return plan_intrinsic(shadows, instruction, work);
    case LLVMBitCast:
        return plan_cast(shadows, instruction, work);
    case LLVMShuffleVector:
        operands[2] = picks_of_shuffle(instruction);
        return true;
    case LLVMExtractElement:
        operands[2] = emit_index(shadows, operands[1]);
        operands[1] = NULL;
        return true;
    case LLVMInsertElement:
        operands[2] =
            LLVMBuildInsertElement(shadows->emitter->builder, picks_from(0, lanes),
                                   LLVMConstInt(LLVMInt8Type(), lanes, false),
                                   emit_index(shadows, LLVMGetOperand(instruction, 2)), "");
        return true;
    case LLVMSelect:
        *work = (struct work){work->operation,
                              {operands[1], LLVMGetOperand(instruction, 2), operands[0]}};
        work->operation.form = VECTOR_SELECT;
        work->operation.lane.a_width = work->operation.lane.width;
        return is_vector(operands[2]);
    default:
        return plan_arithmetic(instruction, work);
    }
}

static void put_value(struct shadows *shadows, uint32_t slot, LLVMValueRef value)
{
    LLVMBuilderRef builder = shadows->emitter->builder;
    if (is_vector(value) && lane_width(shadows, value) == 1)
        value = LLVMBuildZExt(builder, value, LLVMVectorType(LLVMInt8Type(), lanes_of(value)), "");
    LLVMValueRef place = emit_field(shadows->emitter, FIELD(vectors) + slot * MAX_VECTOR_SIZE);
    place = LLVMBuildPointerCast(builder, place, LLVMPointerType(LLVMTypeOf(value), 0), "");
    LLVMSetAlignment(LLVMBuildStore(builder, value, place), 1);
}

static bool fits(const struct shadows *shadows, LLVMValueRef value)
{
    return is_bundled(shadows, value) || shadow_width(shadows, value) - 1 < 64;
}

/* NULL if it cannot be followed. */
static LLVMValueRef emit_shadow(struct shadows *shadows, LLVMValueRef instruction)
{
    LLVMValueRef a = LLVMGetOperand(instruction, 0);
    const bool has_two = LLVMGetNumOperands(instruction) > (ir_is_call(instruction) ? 2 : 1);
    if (!fits(shadows, a) || !fits(shadows, instruction))
        return NULL;
    if (LLVMIsABitCastInst(instruction) && is_bundled(shadows, a) &&
        is_bundled(shadows, instruction) && lane_width(shadows, a) > 1 &&
        lane_width(shadows, instruction) > 1)
        return shadow_of(shadows, a);
    struct work work = {
        {.lane = {.a_width = lane_width(shadows, a), .width = lane_width(shadows, instruction)},
         .form = VECTOR_SHUFFLE,
         .lanes = lanes_of(a),
         .result_lanes = lanes_of(instruction),
         .scalar_width = (uint8_t)shadow_width(shadows, instruction)},
        {a, has_two ? LLVMGetOperand(instruction, 1) : NULL}};
    if (!plan(shadows, instruction, &work))
        return NULL;
    if (work.operation.form == VECTOR_SIGNS) {
        work.operation.result_lanes = lanes_of(a);
        work.operation.lane.width = 1;
    }
    LLVMValueRef given[VECTOR_RESULT];
    for (uint32_t i = 0; i < VECTOR_RESULT; i++) {
        given[i] = work.operands[i] ? shadow_of(shadows, work.operands[i]) : ir_u32(0);
        if (work.operands[i])
            put_value(shadows, i, work.operands[i]);
    }
    put_value(shadows, VECTOR_RESULT, instruction);
    return EMIT(shadows->emitter, vector, ir_u64(work.operation.code), given[0], given[1],
                given[2]);
}

static void instrument_access(struct shadows *shadows, LLVMValueRef access, LLVMValueRef value)
{
    struct emitter *emitter = shadows->emitter;
    LLVMValueRef address = LLVMGetOperand(access, access != value);
    LLVMValueRef size = ir_u32(LLVMStoreSizeOfType(emitter->layout, LLVMTypeOf(value)));
    emitter_before(emitter, access);
    extents_instrument_access(emitter, access);
    if (access == value)
        shadow_set(shadows, value,
                   EMIT(emitter, load_vector, address, shadow_of(shadows, address), size));
    else
        EMIT(emitter, store_vector, address, shadow_of(shadows, address), shadow_of(shadows, value),
             size);
}

static bool has_bundle(const struct shadows *shadows, LLVMValueRef instruction)
{
    return is_bundled(shadows, instruction) ||
           (LLVMGetNumOperands(instruction) && is_bundled(shadows, LLVMGetOperand(instruction, 0)));
}

bool vectors_instrument(struct shadows *shadows, LLVMValueRef instruction)
{
    if (!has_bundle(shadows, instruction) || LLVMIsAPHINode(instruction) ||
        LLVMIsATerminatorInst(instruction) ||
        (ir_is_call(instruction) &&
         (!LLVMIsAIntrinsicInst(instruction) || !LLVMGetFirstUse(instruction))))
        return false;
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
        instrument_access(shadows, instruction,
                          LLVMIsALoadInst(instruction) ? instruction
                                                       : LLVMGetOperand(instruction, 0));
        return true;
    }
    emitter_after(shadows->emitter, instruction);
    LLVMValueRef shadow =
        shadow_reaches(shadows, instruction) ? emit_shadow(shadows, instruction) : ir_u32(0);
    if (shadow && (shadow != ir_u32(0) || !ir_is_call(instruction))) {
        shadow_set(shadows, instruction, shadow);
        return true;
    }
    if (ir_is_call(instruction)) /* It may also read the machine. */
        return false;
    losses_instrument(shadows, instruction);
    return true;
}
