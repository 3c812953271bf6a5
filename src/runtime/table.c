#include "runtime/table.h"

#include "runtime/bounds.h"
#include "runtime/choice.h"
#include "runtime/kernel.h"
#include "runtime/memory/overruns.h"
#include "runtime/notices.h"
#include "runtime/path.h"
#include "runtime/shadow.h"
#include "runtime/stores.h"

enum {
    MAX_ENTRIES = 4096, /* Of a table whose ends are known. */
    REACH = 256,        /* Without ends, this many entries on either side of the one read. */
    MAX_STRIDE = 4096,
    MAX_CHECKED_STRIDE = 1 << 24,
    MAX_CHOICES = 32, /* Symbolic entries make a chain of choices, if they are this few. */
    CACHE_SIZE = 128,
    MAX_NARROWING = 6,
    MAX_SPREAD = 256, /* The entries that one store may turn into choices, if the ends are known. */
    SPREAD_BUDGET = 2048, /* And all the stores of a run. */
};

/* address = base + index * stride */
struct access {
    struct term index;
    uint64_t base, stride;
    uint32_t length; /* Of the array; 0 if it is unknown. */
};

/* The addresses from `start` up to, but without, `end`. */
struct extent {
    uint64_t start, end;
};

/* Entries of `size` bytes, `stride` apart. */
struct table {
    uint64_t start, stride;
    uint32_t count, size;
};

static struct {
    struct table table;
    uint32_t offset; /* Of its copy in the channel. */
} copies[CACHE_SIZE];

static uint64_t readable_pages[CACHE_SIZE];

/* The entries that stores have turned into choices: how many, and the addresses around them. */
static struct {
    uint32_t count;
    uint64_t start, end;
} spread;

static bool has_constant_operand(struct term term, enum op op)
{
    return term.expr && term_node(term.expr)->op == op && !term_of(term_node(term.expr)->b).expr;
}

/* Inline, since a struct that is put together on the stack and then copied stalls the CPU. */
static inline __attribute__((always_inline)) struct access take_apart(struct term address)
{
    struct term index = address;
    uint64_t stride = 1;
    uint32_t length = 0;
    if (has_constant_operand(index, OP_ADD))
        index = term_of(term_node(index.expr)->a);
    if (has_constant_operand(index, OP_MUL)) {
        const struct node *product = term_node(index.expr);
        index = term_of(product->a);
        stride = term_node(product->b)->value;
        /* An array of one is often the start of a longer one. */
        if (product->detail > 1 && index.value < product->detail)
            length = product->detail;
    }
    return (struct access){index, address.value - index.value * stride, stride, length};
}

static bool is_small(struct term term)
{
    const struct note *note = &term_notes[term.expr];
    return note->first == note->last || (note->last - note->first < 8 && !note->has_lookup);
}

/* Concretises a small term. To try other values for one that mixes many bytes, such as a hash, is
 * aimless. */
static struct term fixed(uint32_t site, struct term term)
{
    return term_constant(term.width,
                         term.expr && is_small(term) ? choice_fix(site, term) : path_prefer(term));
}

/* An automaton's index mixes the state, which depends on all input so far, with the next byte. This
 * fixes the older parts, so that conditions on the result stay as simple as that byte. */
static struct term narrowed(uint32_t site, struct term term, uint32_t depth)
{
    if (!term.expr || is_small(term))
        return term;
    const struct node *node = term_node(term.expr);
    if (depth && node->op >= OP_ZEXT && node->op <= OP_EXTRACT && term_node(node->a)->width <= 64)
        return term_apply_unary(node->op, node->detail, narrowed(site, term_of(node->a), depth - 1),
                                term.width, term.value);
    if (!depth || node->op < OP_ADD || node->op > OP_XOR ||
        (node->op >= OP_UDIV && node->op <= OP_SREM))
        return fixed(site, term);
    struct term operands[] = {term_of(node->a), term_of(node->b)};
    const size_t newer = !operands[0].expr || term_notes[node->b].last > term_notes[node->a].last;
    operands[!newer] = fixed(site, operands[!newer]);
    operands[newer] = narrowed(site, operands[newer], depth - 1);
    return term_apply_binary(node->op, 0, operands[0], operands[1], term.value);
}

static int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

/* The indices at which `size` bytes lie inside the object. */
static struct bounds indices_in(const struct object *object, const struct access *access,
                                uint64_t address, uint64_t size)
{
    const int64_t at = (int64_t)access->index.value, stride = (int64_t)access->stride;
    const int64_t offset = (int64_t)(address - object->start);
    return (struct bounds){at - floor_divide(offset, stride),
                           at + floor_divide((int64_t)(object->size - size) - offset, stride)};
}

/* Lets the search ask for an index outside the array, or else outside the object. */
static void check_bounds(uint32_t site, struct term address, const struct access *access,
                         uint64_t size)
{
    const struct object *object = access->length ? NULL : objects_find(address.value);
    if (!access->length && (!object || object->is_freed || !size))
        return;
    if (object && (object->size_expr || access->stride - 1 >= MAX_CHECKED_STRIDE)) {
        overruns_test(site, address, term_constant(64, size));
        return;
    }
    const struct bounds reach = bounds_of(access->index);
    const struct bounds safe = object ? indices_in(object, access, address.value, size)
                                      : (struct bounds){0, access->length - 1};
    if (safe.low <= safe.high && (reach.low < safe.low || reach.high > safe.high))
        overruns_test_index(site, term_with(OP_SUB, access->index, (uint64_t)safe.low),
                            (uint64_t)(safe.high - safe.low) + 1, access->stride, !object);
}

uint64_t table_concretise_range(uint32_t site, struct term address, uint64_t size)
{
    if (address.expr) {
        const struct access access = take_apart(address);
        check_bounds(site, address, &access, size);
        fixed(site, access.index);
    }
    return address.value;
}

/* The rows of a small array are one long row, if the two indices are small together. */
static bool join_rows(struct access *rows, struct term column, uint64_t stride)
{
    const uint64_t columns = stride ? rows->stride / stride : 0;
    if (!rows->length || columns * stride != rows->stride || column.value >= columns ||
        columns * rows->length > MAX_ENTRIES || term_notes[rows->index.expr].is_concretised)
        return false;
    const struct term index = term_binary(OP_ADD, term_with(OP_MUL, rows->index, columns), column);
    if (!index.expr || !is_small(index))
        return false;
    *rows = (struct access){index, rows->base, stride, (uint32_t)(columns * rows->length)};
    return true;
}

/* An address has one symbolic index at most. A second one joins the first, or concretises it. */
struct term table_element(uint32_t site, struct term base, struct term index, uint64_t stride,
                          uint32_t length)
{
    if (base.expr && index.expr) {
        struct access rows = take_apart(base);
        if (length && join_rows(&rows, index, stride))
            return table_element(site, term_constant(64, rows.base), rows.index, stride,
                                 rows.length);
        base = term_constant(64, table_concretise_range(site, base, 0));
    }
    const struct term offset =
        term_apply_binary(OP_MUL, length, index, term_constant(64, stride), index.value * stride);
    return term_apply_binary(OP_ADD, 0, base, offset, base.value + offset.value);
}

static bool is_readable(uint64_t page)
{
    uint64_t *known = &readable_pages[page % CACHE_SIZE];
    if (*known != page && kernel_can_read(page * PAGE_BYTES))
        *known = page;
    return page && *known == page;
}

/* The part of `extent` that can be read along with the `size` bytes at `address`. */
static struct extent readable_part(struct extent extent, uint64_t address, uint32_t size)
{
    uint64_t from = address / PAGE_BYTES, to = (address + size - 1) / PAGE_BYTES;
    while (from * PAGE_BYTES > extent.start && is_readable(from - 1))
        from--;
    while ((to + 1) * PAGE_BYTES < extent.end && is_readable(to + 1))
        to++;
    return (struct extent){MAX(extent.start, from * PAGE_BYTES),
                           MIN(extent.end, (to + 1) * PAGE_BYTES)};
}

/* The entries around the one that was read which the index can reach, within their block. */
static struct bounds window_of(const struct access *access, uint32_t size, struct bounds bounds)
{
    const int64_t at = (int64_t)access->index.value, stride = (int64_t)access->stride;
    if (access->length)
        bounds = (struct bounds){MAX(bounds.low, 0), MIN(bounds.high, (int64_t)access->length - 1)};
    if ((uint64_t)bounds.high - (uint64_t)bounds.low >=
        (access->length ? MAX_ENTRIES : 4 * REACH)) {
        const int64_t middle = at & -(REACH / 2);
        bounds = (struct bounds){MAX(bounds.low, middle - REACH), MIN(bounds.high, middle + REACH)};
    }
    const uint64_t address = access->base + (uint64_t)(at * stride);
    struct extent extent = {address - MIN(address, (uint64_t)((at - bounds.low) * stride)),
                            address + (uint64_t)((bounds.high - at) * stride) + size};
    const struct object *object = access->length ? NULL : objects_find(address);
    if (object) /* What lies beyond is no entry, and may differ from one process to the next. */
        extent =
            (struct extent){MIN(address, MAX(extent.start, object->start)),
                            MAX(address + size, MIN(extent.end, object->start + object->size))};
    extent = readable_part(extent, address, size);
    return (struct bounds){at - (int64_t)(address - extent.start) / stride,
                           at + MAX((int64_t)(extent.end - address - size), 0) / stride};
}

static inline uint64_t read_bytes(uint64_t address, uint32_t size)
{
    switch (size) {
    case 1:
        return *(const uint8_t *)address;
    case 2:
        return *(const uint16_t *)address;
    case 4:
        return *(const uint32_t *)address;
    default:
        return *(const uint64_t *)address;
    }
}

static bool is_copy_of(const uint8_t *copy, const struct table *table)
{
    const uint32_t size = table->size, words = table->stride == size ? table->count * size / 8 : 0;
    uint64_t difference = 0;
    for (uint32_t i = 0; i < words; i++)
        difference |= ((const uint64_t *)copy)[i] ^ ((const uint64_t *)table->start)[i];
    for (uint32_t i = words * 8 / size; i < table->count; i++)
        difference |= read_bytes((uintptr_t)copy + i * size, size) ^
                      read_bytes(table->start + i * table->stride, size);
    return !difference;
}

/* Where the channel has a copy of the table as it is now; MAX_TABLES_SIZE if it is full. A copy is
 * found again under the same `key`. */
static uint32_t copy_of(const struct table *table, uint64_t key)
{
    struct channel *channel = runtime.channel;
    const size_t slot = (runtime_steady_part(key) + table->count) * 0x9e3779b97f4a7c15 >> 57;
    const struct table *known = &copies[slot].table;
    if (known->count == table->count && known->size == table->size &&
        is_copy_of(channel->tables + copies[slot].offset, table))
        return copies[slot].offset;

    const uint32_t size = (table->count * table->size + 7) & ~7u;
    const uint32_t offset = channel->tally.tables_size <= MAX_TABLES_SIZE - size
                                ? runtime_reserve(&channel->tally.tables_size, size)
                                : MAX_TABLES_SIZE;
    if (offset > MAX_TABLES_SIZE - size) {
        channel->tally.truncated = true;
        return MAX_TABLES_SIZE;
    }
    uint8_t *copy = channel->tables + offset;
    *(uint64_t *)(copy + size - 8) = 0;
    if (table->stride == table->size)
        bytes_copy(copy, (const void *)table->start, table->count * table->size);
    else
        for (uint32_t i = 0; i < table->count * table->size; i++)
            copy[i] = *(const uint8_t *)(table->start + i / table->size * table->stride +
                                         i % table->size);
    copies[slot].table = *table;
    return copies[slot].offset = offset;
}

static struct term entry_at(const struct table *table, uint32_t index)
{
    const uint64_t address = table->start + index * table->stride;
    return shadow_load(address, 8 * table->size, read_bytes(address, table->size));
}

static bool leaves_out(const struct access *access, const struct table *table, struct bounds window,
                       struct bounds bounds)
{
    return table->count != access->length && (window.low > bounds.low || window.high < bounds.high);
}

/* The index into a window that does not have all the entries that it might reach. A checked run
 * lets the search ask for another, and so learns whether the path allows any. */
static void confine(uint32_t site, struct term index, uint32_t count)
{
    const struct term is_inside = term_with(OP_ULT, index, count);
    if (notices_all_followed())
        path_decide(path_site(site, 4), is_inside);
    else
        path_prefer(is_inside);
}

/* For a table that holds symbolic entries itself. */
static struct term choose_entry(struct term index, const struct table *table)
{
    struct term chosen = {0};
    for (uint32_t i = 0; i < table->count; i++) {
        const struct term entry = entry_at(table, i);
        chosen = i ? term_select(term_with(OP_EQ, index, i), entry, chosen) : entry;
    }
    return chosen;
}

/* Shrinks a window whose ends are only guessed to the concrete entries around the one read. */
static struct bounds concrete_part(const struct access *access, uint32_t size, struct bounds window)
{
    const int64_t at = (int64_t)access->index.value;
    while (window.low <= at) {
        const uint64_t extent = (uint64_t)(window.high - window.low) * access->stride + size;
        const uint64_t span =
            shadow_concrete_span(access->base + (uint64_t)window.low * access->stride, extent);
        const int64_t symbolic = window.low + (int64_t)(span / access->stride);
        if (span == extent)
            return window;
        if (symbolic > at)
            return (struct bounds){window.low, symbolic - 1};
        window.low = symbolic + 1;
    }
    return (struct bounds){at, at};
}

static struct table table_in(const struct access *access, uint32_t size, struct bounds window)
{
    return (struct table){access->base + (uint64_t)window.low * access->stride, access->stride,
                          (uint32_t)(window.high - window.low + 1), size};
}

static bool is_concrete(const struct table *table)
{
    const uint64_t extent = (table->count - 1) * table->stride + table->size;
    return shadow_concrete_span(table->start, extent) == extent;
}

/* Takes back the choices that stores have left in a table, by concretising their indices after all.
 */
static void settle_choices(uint32_t site, const struct table *table)
{
    for (uint32_t i = 0; i < table->count; i++) {
        struct term entry = entry_at(table, i);
        while (entry.expr && term_node(entry.expr)->op == OP_ITE) {
            const struct node *choice = term_node(entry.expr);
            const struct term is_hit = term_of(choice->a);
            if (!has_constant_operand(is_hit, OP_EQ))
                break;
            fixed(site, term_of(term_node(is_hit.expr)->a));
            entry = term_of(is_hit.value ? choice->b : choice->c);
            shadow_store(table->start + i * table->stride, entry);
        }
    }
}

/* A concrete term if the access cannot be made a lookup. */
static struct term look_up(uint32_t site, const struct access *access, uint32_t width,
                           uint64_t value)
{
    const struct bounds bounds = bounds_of(access->index);
    struct bounds window = window_of(access, width / 8, bounds);
    struct table table = table_in(access, width / 8, window);
    if (table.count > MAX_CHOICES && table.start < spread.end &&
        spread.start < table.start + table.count * table.stride && !is_concrete(&table))
        settle_choices(path_site(site, 3), &table);
    const bool is_plain = is_concrete(&table);
    const bool is_choice = !is_plain && table.count <= MAX_CHOICES;
    if (!is_plain && !is_choice) {
        window = concrete_part(access, width / 8, window);
        table = table_in(access, width / 8, window);
    }
    const uint32_t copy =
        is_choice || table.count < 2 ? MAX_TABLES_SIZE : copy_of(&table, table.start);
    if (!is_choice && copy == MAX_TABLES_SIZE)
        return term_constant(width, value);

    const struct term index = term_with(OP_SUB, access->index, (uint64_t)window.low);
    if (leaves_out(access, &table, window, bounds))
        confine(site, index, table.count);
    return is_choice ? choose_entry(index, &table)
                     : term_lookup(index, copy, table.count, width, value);
}

/* True if the access is to one of several entries that a table could hold. */
static bool is_tabular(const struct access *access, uint32_t width)
{
    const bool is_index = access->index.value + (UINT64_C(1) << 24) < UINT64_C(1) << 25;
    return is_index && width >= 8 && (width & (width - 1)) == 0 &&
           access->stride - 1 < MAX_STRIDE && !term_notes[access->index.expr].is_concretised;
}

struct term table_load(uint32_t site, struct term address, uint32_t width, uint64_t value)
{
    const struct access whole = take_apart(address);
    check_bounds(site, address, &whole, (width + 7) / 8);
    if (is_tabular(&whole, width)) {
        struct access access = whole;
        access.index = narrowed(site, whole.index, MAX_NARROWING);
        if (!access.index.expr)
            return shadow_load(address.value, width, value);
        const struct term entry = look_up(site, &access, width, value);
        if (entry.expr)
            return entry;
    }
    fixed(site, whole.index);
    return shadow_load(address.value, width, value);
}

struct own_table table_publish(const void *entries, uint32_t count, uint32_t size)
{
    uint64_t key = 0;
    for (uint32_t i = 0; i < count * size / 8; i++)
        key = (key << 7 | key >> 57) + ((const uint64_t *)entries)[i];
    const struct table table = {(uintptr_t)entries, size, count, size};
    return (struct own_table){entries, count, size, copy_of(&table, key)};
}

struct term table_entry(const struct own_table *table, struct term index)
{
    const uint64_t value =
        read_bytes((uintptr_t)table->entries + index.value * table->size, table->size);
    return index.expr && table->copy != MAX_TABLES_SIZE
               ? term_lookup(index, table->copy, table->count, 8 * table->size, value)
               : term_constant(8 * table->size, value);
}

static void note_spread(const struct table *table)
{
    spread.start = spread.count ? MIN(spread.start, table->start) : table->start;
    spread.end = MAX(spread.end, table->start + table->count * table->stride);
    spread.count += table->count;
}

/* Makes each entry that the index can reach `index == its own ? value : what it was`. False if they
 * are too many. */
static bool spread_store(uint32_t site, const struct access *access, struct term value)
{
    const uint32_t size = value.width / 8;
    const struct bounds bounds = bounds_of(access->index);
    const uint64_t reach = (uint64_t)bounds.high - (uint64_t)bounds.low;
    const uint64_t address = access->base + access->index.value * access->stride;
    if ((reach >= MAX_CHOICES && access->length - 1 >= MAX_SPREAD) || access->stride < size ||
        spread.count >= SPREAD_BUDGET || !is_readable(address / PAGE_BYTES) ||
        !is_readable((address + size - 1) / PAGE_BYTES))
        return false;
    const struct bounds window = window_of(access, size, bounds);
    const struct table table = table_in(access, size, window);
    if (notices_all_followed() && leaves_out(access, &table, window, bounds))
        confine(site, term_with(OP_SUB, access->index, (uint64_t)window.low), table.count);
    note_spread(&table);
    for (uint32_t i = 0; i < table.count; i++) {
        const struct term is_hit = term_with(OP_EQ, access->index, (uint64_t)window.low + i);
        const uint64_t at = table.start + i * table.stride;
        const struct term old = shadow_peek(at, value.width, read_bytes(at, size));
        shadow_store(at, term_select(is_hit, value, old));
    }
    return true;
}

static void leave_open(const struct access *access, struct term value)
{
    const uint64_t count =
        access->length ? access->length
                       : (uint64_t)MIN(MAX(bounds_of(access->index).high, 0), MAX_ENTRIES) + 1;
    stores_open(&(struct indexed_store){access->index, value, access->base, access->stride, count});
}

void table_store(uint32_t site, struct term address, struct term value)
{
    const struct access access = take_apart(address);
    check_bounds(site, address, &access, (value.width + 7) / 8);
    if (is_tabular(&access, value.width) && is_small(access.index)) {
        if (spread_store(site, &access, value))
            return;
        leave_open(&access, value);
    }
    fixed(site, access.index);
    shadow_store(address.value, value);
}
