#include "runtime/memory/overruns.h"

#include "runtime/notices.h"
#include "runtime/path.h"

enum { FIRST_TURNS = 4 };

static uint16_t turns[CHECK_SITES];

static bool is_due(uint32_t site)
{
    const uint32_t turn = turns[site]++;
    return turn < FIRST_TURNS || !(turn & (turn - 1)) || notices_all_followed();
}

static void test_near_miss(uint32_t site, struct term used, struct term most, uint64_t near)
{
    const struct term excess = term_with(OP_SUB, term_binary(OP_SUB, used, most), 1);
    path_check(site, CHECK_NEAR_MISS, term_binary(OP_ULE, term_constant(64, near), excess));
}

/* If both have one symbolic part, only a wrap at 64 bits could change the answer. */
static void test_fit(uint32_t site, struct term used, struct term most)
{
    if (!term_binary(OP_SUB, used, most).expr && !notices_all_followed())
        return;
    test_near_miss(site, used, most, NEAR_BYTES);
    path_check(site, CHECK_ANY_MISS, term_binary(OP_ULE, used, most));
}

void overruns_test_index(uint32_t site, struct term index, uint64_t count, uint64_t stride,
                         bool is_needed)
{
    site = path_guarded_site(site);
    const struct term last = term_constant(64, count - 1);
    const bool is_its_turn = is_due(site);
    if (is_its_turn)
        test_near_miss(site, index, last, MAX(NEAR_BYTES / MAX(stride, 1), 1));
    if (is_its_turn || is_needed)
        path_check(site, CHECK_ANY_MISS, term_binary(OP_ULE, index, last));
}

void overruns_test(uint32_t site, struct term address, struct term size)
{
    struct object *object = runtime.tracing ? objects_find(address.value) : NULL;
    if (!object || object->is_freed || address.value - object->start > object->size)
        return;
    site = path_guarded_site(site);
    const struct term room = term_checked(object->size_expr, 64, object->size);
    const uint64_t offset = address.value - object->start;
    if (size.expr) {
        if (is_due(site))
            test_fit(site, size, term_with(OP_SUB, room, offset));
    } else if (address.expr) {
        if (is_due(site))
            test_fit(site, term_with(OP_ADD, address, size.value - 1 - object->start),
                     term_with(OP_SUB, room, 1));
    } else if (room.expr && size.value && offset + size.value > object->tested && is_due(site)) {
        object->tested = offset + size.value;
        test_fit(site, term_constant(64, object->tested), room);
    }
}
