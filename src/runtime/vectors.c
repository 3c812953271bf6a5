/* The hooks for vectors.
 *
 * The shadow of a vector is a bundle: the number of a place in shadow memory, at an address that no
 * program can have. So its bytes keep their expressions however its lanes are cut. */
#include "runtime/kernel.h"
#include "runtime/memory/checks.h"
#include "runtime/memory/overruns.h"
#include "runtime/operations.h"
#include "runtime/shadow.h"
#include "runtime/stores.h"
#include "runtime/table.h"

enum { MAX_BUNDLES = 1 << 15 };

static const expr_id first_bundle = UINT32_C(1) << 31; /* Beyond any expression. */
static uint32_t bundle_count;

static bool is_bundle(expr_id shadow)
{
    return shadow - first_bundle < MAX_BUNDLES;
}

static uint64_t address_of(expr_id bundle)
{
    return (UINT64_C(1) << 62) + (uint64_t)bundle * MAX_VECTOR_SIZE;
}

/* 0 if there are no more. */
static expr_id new_bundle(void)
{
    const uint32_t number =
        bundle_count < MAX_BUNDLES ? runtime_reserve(&bundle_count, 1) : MAX_BUNDLES;
    runtime.channel->tally.truncated |= number >= MAX_BUNDLES;
    return number < MAX_BUNDLES ? first_bundle + number : 0;
}

static uint32_t bytes_of(uint32_t width)
{
    return (width + 7) / 8;
}

static uint64_t value_at(uint32_t operand, uint32_t index, uint32_t width)
{
    uint64_t value = 0;
    bytes_copy(&value, __pathsmith_call.vectors[operand] + index * bytes_of(width),
               bytes_of(width));
    return value & width_mask(width);
}

static struct term lane_of(const expr_id *shadows, uint32_t operand, uint32_t index, uint32_t width)
{
    const expr_id shadow = shadows[operand];
    const uint64_t value = value_at(operand, index, width);
    const uint32_t size = bytes_of(width);
    if (is_bundle(shadow))
        return term_extract(shadow_peek(address_of(shadow) + index * size, 8 * size, value), 0,
                            width);
    const uint32_t whole = shadow && shadow < MAX_NODES ? term_node(shadow)->width : 0;
    if (whole > 64 || (index + 1) * width > whole)
        return term_constant(width, value);
    return term_extract(term_checked(shadow, whole, value_at(operand, 0, whole)), index * width,
                        width);
}

static struct term result_lane(union vector_operation operation, const expr_id *shadows,
                               uint32_t index)
{
    const uint32_t width = operation.lane.a_width;
    const uint64_t result = value_at(VECTOR_RESULT, index, operation.lane.width);
    const uint32_t picked = __pathsmith_call.vectors[2][index];
    switch (operation.form) {
    case VECTOR_UNARY:
        return operations_unary(operation.lane, lane_of(shadows, 0, index, width), result);
    case VECTOR_BINARY:
        return operations_binary(operation.lane, lane_of(shadows, 0, index, width),
                                 lane_of(shadows, 1, index, width), result);
    case VECTOR_SELECT:
        return term_select(lane_of(shadows, 2, index, 1), lane_of(shadows, 0, index, width),
                           lane_of(shadows, 1, index, width));
    case VECTOR_SIGNS:
        return term_extract(lane_of(shadows, 0, index, width), width - 1, 1);
    default:
        return picked >= 2u * operation.lanes
                   ? term_constant(width, result)
                   : lane_of(shadows, picked / operation.lanes, picked % operation.lanes, width);
    }
}

expr_id __pathsmith_vector(uint64_t code, expr_id ea, expr_id eb, expr_id ec)
{
    const union vector_operation operation = {.code = code};
    const expr_id shadows[] = {ea, eb, ec};
    struct term whole = {0};
    expr_id bundle = 0;
    for (uint32_t i = 0; runtime.tracing && i < operation.result_lanes; i++) {
        const struct term lane = result_lane(operation, shadows, i);
        if (operation.scalar_width)
            whole = i ? term_binary(OP_CONCAT, lane, whole) : lane;
        else if (lane.expr && (bundle || (bundle = new_bundle())))
            shadow_store(address_of(bundle) + i * bytes_of(lane.width), lane);
    }
    return whole.expr ? term_resize(whole, operation.scalar_width, false).expr : bundle;
}

static void check(uint32_t site, uint64_t address, expr_id eaddress, uint32_t size,
                  enum direction direction)
{
    checks_access((struct place){site, .is_instruction = true}, address, size, direction);
    table_concretise_range(site, term_checked(eaddress, 64, address), size);
    overruns_test_concrete(site, address, direction == WRITING ? size : 1);
}

expr_id __pathsmith_load_vector(uint64_t address, expr_id eaddress, uint32_t size)
{
    __pathsmith_call.accessing = 0;
    check(CALLER_SITE(), address, eaddress, size, READING);
    const expr_id bundle =
        runtime.tracing && shadow_concrete_span(address, size) < size ? new_bundle() : 0;
    if (bundle)
        shadow_copy(address_of(bundle), address, size);
    return bundle;
}

void __pathsmith_store_vector(uint64_t address, expr_id eaddress, expr_id bundle, uint32_t size)
{
    check(CALLER_SITE(), address, eaddress, size, WRITING);
    if (stores_are_open)
        stores_overwrite(address, size);
    if (is_bundle(bundle))
        shadow_copy(address, address_of(bundle), size);
    else
        shadow_clear(address, size);
}
