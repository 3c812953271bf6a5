/* The hooks for addresses and memory. */
#include "runtime/access.h"

#include "runtime/memory/checks.h"
#include "runtime/memory/heap_objects.h"
#include "runtime/memory/overruns.h"
#include "runtime/outputs.h"
#include "runtime/path.h"
#include "runtime/shadow.h"
#include "runtime/stores.h"
#include "runtime/table.h"

enum { MAX_RECORD_SIZE = 64 };

expr_id __pathsmith_element(expr_id ebase, expr_id eindex, uint64_t base, uint64_t index,
                            uint64_t stride, uint32_t shape)
{
    const struct term position = term_resize(term_checked(eindex, shape & 0xff, index), 64, true);
    return table_element(GATE_SITE(), term_checked(ebase, 64, base), position, stride, shape >> 8)
        .expr;
}

static inline void check(struct place place, struct term at, uint64_t base, uint32_t width,
                         enum direction direction)
{
    const uint32_t size = (width + 7) / 8;
    checks_access(place, at.value, size, direction);
    if (!at.expr)
        overruns_test_concrete(place.site, at.value, size);
    else if (base)
        checks_reach(place, base, at.value, size, direction);
}

expr_id __pathsmith_load(uint64_t address, expr_id eaddress, uint32_t shape, uint64_t value,
                         uint64_t base)
{
    const uint32_t width = shape & 0xff, masked = 8 * (shape >> 8);
    const struct term at = term_checked(eaddress, 64, address);
    value &= width_mask(width);
    __pathsmith_call.accessing = 0;
    check(GATE_PLACE(load), at, base, masked && address % (width / 8) == 0 ? width - masked : width,
          READING);
    if (at.expr)
        return table_load(GATE_SITE(), at, width, value).expr;
    const struct term loaded = shadow_load(address, width, value);
    return stores_are_open && !loaded.expr ? stores_offer(address, loaded).expr : loaded.expr;
}

void __pathsmith_store(uint64_t address, expr_id eaddress, expr_id expr, uint32_t width,
                       uint64_t value, uint64_t base)
{
    const struct term at = term_checked(eaddress, 64, address);
    check(GATE_PLACE(store), at, base, width, WRITING);
    if (at.expr) {
        table_store(GATE_SITE(), at, term_checked(expr, width, value));
        return;
    }
    if (stores_are_open)
        stores_overwrite(address, (width + 7) / 8);
    shadow_store(address, term_checked(expr, width, value));
}

/* `record = table[index]` is a lookup for each word of the record. */
static void copy_record(uint32_t site, uint64_t to, struct term from, uint64_t size)
{
    const uint32_t step = size % 4 == 0 ? 4 : 1;
    for (uint64_t at = 0; at < size; at += step) {
        const uint64_t value =
            step == 4 ? *(const uint32_t *)(to + at) : *(const uint8_t *)(to + at);
        shadow_store(to + at, table_load(site, term_with(OP_ADD, from, at), 8 * step, value));
    }
}

/* The size is tested before it is concretised, which would leave the solver no other. */
static void check_range(uint32_t site, uint64_t address, struct term size, enum direction direction)
{
    checks_access((struct place){.site = site}, address, size.value, direction);
    if (size.expr)
        overruns_test(site + direction, term_constant(64, address), size);
    else
        overruns_test_concrete(site + direction, address, size.value);
}

void access_copied(uint32_t site, struct term to, struct term from, struct term size)
{
    const bool overlaps = to.value - from.value + size.value < 2 * size.value;
    const bool is_record = from.expr && !size.expr && size.value <= MAX_RECORD_SIZE && !overlaps;
    const uint64_t least = size.expr ? 1 : size.value;
    if (to.expr)
        table_concretise_range(path_site(site, 3), to, least);
    if (from.expr && !is_record)
        table_concretise_range(site, from, least);
    check_range(site, from.value, size, READING);
    check_range(site, to.value, size, WRITING);
    if (size.expr)
        path_concretise(path_site(site, 1), size);
    if (is_record)
        copy_record(site, to.value, from, size.value);
    else
        shadow_copy(to.value, from.value, size.value);
}

void access_filled(uint32_t site, struct term to, struct term byte, struct term size)
{
    table_concretise_range(site, to, size.expr ? 1 : size.value);
    check_range(site, to.value, size, WRITING);
    path_concretise(path_site(site, 1), size);
    if (!byte.expr)
        shadow_clear(to.value, size.value);
    for (uint64_t i = 0; byte.expr && i < size.value; i++)
        shadow_store(to.value + i, byte);
}

void __pathsmith_copy(uint64_t to, uint64_t from, uint64_t size, expr_id eto, expr_id efrom,
                      expr_id esize)
{
    __pathsmith_call.accessing = 0;
    if (stores_are_open)
        stores_overwrite(to, size);
    access_copied(CALLER_SITE(), term_checked(eto, 64, to), term_checked(efrom, 64, from),
                  term_checked(esize, 64, size));
}

void __pathsmith_fill(uint64_t to, uint64_t byte, uint64_t size, expr_id eto, expr_id ebyte,
                      expr_id esize)
{
    __pathsmith_call.accessing = 0;
    if (stores_are_open)
        stores_overwrite(to, size);
    access_filled(CALLER_SITE(), term_checked(eto, 64, to), term_checked(ebyte, 8, byte),
                  term_checked(esize, 64, size));
}

/* A string is measured only as far as its object goes. */
void __pathsmith_output(const char *bytes, uint64_t size, expr_id esize)
{
    outputs_add_bytes(bytes, size);
    const struct object *object = runtime.tracing ? objects_find((uintptr_t)bytes) : NULL;
    if (!object || (heap_watch == HEAP_LISTED && object->region == REGION_HEAP))
        return;
    if (size == UP_TO_NUL)
        for (size = 1; object_holds(object, (uintptr_t)bytes, size) && bytes[size - 1];)
            size++;
    check_range(CALLER_SITE(), (uintptr_t)bytes, term_checked(esize, 64, size), READING);
}
