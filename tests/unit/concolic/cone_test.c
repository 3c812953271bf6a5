/* The cone of influence, against sets that are worked out as random expressions are built. */
#include "../support/text.h"
#include "concolic/cone.h"

enum { BYTES = 16, NODES = 60 };

/* Fills `reads` with the bytes that each node reads, as a bit set. */
static void draw_nodes(struct trace *trace, struct random *random, uint32_t *reads)
{
    trace->nodes.count = 0;
    ARRAY_PUSH(trace->nodes, (struct node){0});
    for (uint32_t i = 0; i < BYTES; i++) {
        reads[trace->nodes.count] = 1U << i;
        ARRAY_PUSH(trace->nodes, (struct node){OP_INPUT, 8, .a = i});
    }
    for (uint32_t i = BYTES + 1; i < NODES; i++) {
        const expr_id a = 1 + (expr_id)random_below(random, i - 1);
        const expr_id b = 1 + (expr_id)random_below(random, i - 1);
        const struct node nodes[] = {
            {OP_CONST, 8, .value = a}, {OP_ZEXT, 8, .a = a}, {OP_ADD, 8, .a = a, .b = b}};
        const uint32_t sets[] = {0, reads[a], reads[a] | reads[b]};
        const uint64_t kind = random_below(random, LENGTH(nodes));
        ARRAY_PUSH(trace->nodes, nodes[kind]);
        reads[i] = sets[kind];
    }
}

static void a_cone_has_each_byte_that_its_roots_read_once(void **unused)
{
    (void)unused;
    struct random random = {3};
    struct trace trace = {0};
    struct cone cone = {0};
    for (uint32_t round = 0; round < 1000; round++) {
        uint32_t reads[NODES] = {0}, wanted = 0, found = 0;
        draw_nodes(&trace, &random, reads);
        cone_clear(&cone);
        for (uint32_t roots = round % 4; roots; roots--) {
            const expr_id root = 1 + (expr_id)random_below(&random, NODES - 1);
            cone_add(&cone, root);
            wanted |= reads[root];
        }
        cone_close(&cone, &trace);
        ARRAY_EACH(offset, cone.bytes)
            found |= 1U << *offset;
        assert_int_equal(found, wanted);
        assert_int_equal(cone.bytes.count, __builtin_popcount(wanted));
    }
    cone_free(&cone);
    trace_free(&trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cone_has_each_byte_that_its_roots_read_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
