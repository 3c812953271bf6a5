/* Memory is cut into chunks, and only a chunk that has held something symbolic has cells, found
 * through a hash table. Concrete memory costs nothing, and no range of addresses is reserved, so
 * AddressSanitizer can have its own. */
#include "runtime/shadow.h"

#include "runtime/filter.h"
#include "runtime/kernel.h"
#include "runtime/short_read.h"

enum { CHUNK_BYTES = 256, BUCKETS = 4096, MAX_CHUNKS = 1 << 18 };

/* A cell is 0; or this and an offset into the input, whose node is made on the first load; or
 * `expr << 3 | n` for byte n of an expression. */
static const uint32_t input_cell = UINT32_C(1) << 31;

struct chunk {
    uint64_t number;
    uint32_t next; /* In its bucket; 0 ends the chain. */
    uint32_t cells[CHUNK_BYTES];
};

_Alignas(8) uint8_t __pathsmith_filter[FILTER_SIZE];

static struct chunk *chunks;
static uint32_t chunk_count = 1;
static uint32_t buckets[BUCKETS];

void shadow_setup(void)
{
    chunks = kernel_workspace(MAX_CHUNKS * sizeof *chunks);
}

static inline uint32_t *find_cell(uint64_t address)
{
    const uint64_t number = address / CHUNK_BYTES;
    for (uint32_t i = buckets[number % BUCKETS]; i; i = chunks[i].next)
        if (chunks[i].number == number)
            return &chunks[i].cells[address % CHUNK_BYTES];
    return NULL;
}

static uint32_t *add_cell(uint64_t address)
{
    const uint32_t index = chunk_count < MAX_CHUNKS ? runtime_reserve(&chunk_count, 1) : MAX_CHUNKS;
    if (index >= MAX_CHUNKS) {
        runtime.channel->tally.truncated = true;
        return NULL;
    }
    struct chunk *chunk = &chunks[index];
    bytes_clear(chunk, sizeof *chunk);
    chunk->number = address / CHUNK_BYTES;
    while (!__atomic_compare_exchange_n(&buckets[chunk->number % BUCKETS], &chunk->next, index,
                                        false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    return &chunk->cells[address % CHUNK_BYTES];
}

/* How many of `size` bytes from `address` on lie in one chunk. */
static inline uint64_t in_chunk(uint64_t address, uint64_t size)
{
    return MIN(size, CHUNK_BYTES - address % CHUNK_BYTES);
}

/* The same for a line of the filter, which is part of a chunk. */
static inline uint64_t in_line(uint64_t address, uint64_t size)
{
    return MIN(size, FILTER_LINE - address % FILTER_LINE);
}

/* The cells for `size` bytes of one chunk, about to be made symbolic. NULL if there is no room. */
static inline uint32_t *open_cells(uint64_t address, uint64_t size)
{
    filter_watch(address, size);
    uint32_t *cells = find_cell(address);
    return cells ? cells : add_cell(address);
}

/* Writes the cells first, first + 1, and so on. */
static inline void write_series(uint64_t address, uint32_t first, uint64_t size)
{
    for (uint64_t done = 0, part; done < size; done += part) {
        part = in_chunk(address + done, size - done);
        uint32_t *cells = open_cells(address + done, part);
        for (uint32_t i = 0; cells && i < part; i++)
            cells[i] = first + (uint32_t)done + i;
    }
}

void shadow_label(uint64_t address, uint32_t offset, uint64_t size)
{
    if (runtime_is_concrete())
        return;
    const struct window seen = term_window_within(offset, size);
    if (seen.start)
        shadow_clear(address, seen.start);
    if (seen.start < seen.end)
        write_series(address + seen.start, input_cell | (offset + seen.start),
                     seen.end - seen.start);
    if (seen.end < size)
        shadow_clear(address + seen.end, size - seen.end);
}

/* For a range with more chunks than have cells, such as a large new block. */
static void clear_by_chunks(uint64_t address, uint64_t size)
{
    for (uint32_t i = 1; i < MIN(chunk_count, MAX_CHUNKS); i++) {
        const uint64_t start = chunks[i].number * CHUNK_BYTES;
        const uint64_t from = MAX(start, address), to = MIN(start + CHUNK_BYTES, address + size);
        if (from < to)
            bytes_clear(&chunks[i].cells[from - start], (to - from) * sizeof *chunks[i].cells);
    }
}

void shadow_clear(uint64_t address, uint64_t size)
{
    if (size / CHUNK_BYTES > chunk_count) {
        clear_by_chunks(address, size);
        return;
    }
    for (uint64_t done = 0, part; done < size && chunk_count > 1; done += part) {
        part = in_line(address + done, size - done);
        uint32_t *cells = filter_is_line_watched(address + done) ? find_cell(address + done) : NULL;
        for (uint32_t i = 0; cells && i < part; i++)
            cells[i] = 0;
    }
}

void shadow_store(uint64_t address, struct term term)
{
    const uint32_t size = (term.width + 7) / 8;
    if (term.width % 8)
        term = term_resize(term, 8 * size, false);
    if (term.expr)
        write_series(address, term.expr << 3, size);
    else
        shadow_clear(address, size);
}

static inline bool is_fresh(uint32_t cell, uint8_t byte)
{
    if (cell & input_cell)
        return runtime.channel->input[cell ^ input_cell] == byte;
    return (uint8_t)(term_node(cell >> 3)->value >> 8 * (cell & 7)) == byte;
}

/* Fills `cells` with those that are still fresh, and 0. False if none is. */
static inline bool read_cells(uint64_t address, uint32_t size, uint64_t value, uint32_t *cells)
{
    uint32_t any = 0;
    uint32_t *cell = NULL;
    for (uint32_t i = 0; i < size; i++) {
        cell = i == 0 || (address + i) % CHUNK_BYTES == 0 ? find_cell(address + i)
               : cell                                     ? cell + 1
                                                          : NULL;
        if (cell && *cell && !is_fresh(*cell, (uint8_t)(value >> 8 * i)))
            *cell = 0;
        cells[i] = cell ? *cell : 0;
        any |= cells[i];
    }
    return any;
}

/* The longest piece that starts at cells[0] and is one constant, or one part of one expression. */
static inline struct term first_piece(const uint32_t *cells, uint32_t size, uint64_t value)
{
    if (cells[0] & input_cell)
        return term_input(cells[0] ^ input_cell);
    uint32_t length = 1;
    while (length < size && cells[length] == (cells[0] ? cells[0] + length : 0) &&
           cells[length] >> 3 == cells[0] >> 3)
        length++;
    if (!cells[0])
        return term_constant(8 * length, value);
    struct term whole = term_of(cells[0] >> 3);
    if (term_notes[whole.expr].is_settled)
        whole.expr = 0;
    return whole.width == 8 * length ? whole : term_extract(whole, 8 * (cells[0] & 7), 8 * length);
}

__attribute__((noinline)) static struct term load_pieces(uint64_t address, uint32_t width,
                                                         uint64_t value)
{
    const uint32_t size = (width + 7) / 8;
    uint32_t cells[8];
    if (!read_cells(address, size, value, cells))
        return (struct term){value, 0, width};
    struct term term = first_piece(cells, size, value);
    for (uint32_t done = term.width / 8; done < size; done = term.width / 8) {
        term = term_binary(OP_CONCAT, first_piece(cells + done, size - done, value >> term.width),
                           term);
    }
    return term.width == width ? term : term_extract(term, 0, width);
}

/* Nearly every load finds nothing, or just what one store has left. */
struct term shadow_peek(uint64_t address, uint32_t width, uint64_t value)
{
    const uint32_t size = (width + 7) / 8;
    const struct term concrete = {value, 0, width};
    if (!(*filter_at(address) & FILTER_WATCHED) || !runtime.tracing)
        return concrete;
    if (in_chunk(address, size) < size)
        return load_pieces(address, width, value);
    const uint32_t *cells = find_cell(address);
    if (!cells)
        return concrete;
    const uint32_t first = cells[0], step = first != 0;
    uint32_t irregular = first & (input_cell | 7);
    for (uint32_t i = 1; i < size; i++)
        irregular |= cells[i] ^ (first + i * step);
    if (!first && !irregular)
        return concrete;
    const expr_id expr = first >> 3;
    if (irregular || term_node(expr)->width != width || term_node(expr)->value != value)
        return load_pieces(address, width, value);
    return term_notes[expr].is_settled ? concrete : term_of(expr);
}

struct term shadow_load(uint64_t address, uint32_t width, uint64_t value)
{
    short_read_touch(address, (width + 7) / 8);
    return shadow_peek(address, width, value);
}

/* How many of the first `count` cells are 0. */
static inline uint64_t count_empty(const uint32_t *cells, uint64_t count)
{
    uint64_t at = 0;
    for (const uint64_t *pairs = (const uint64_t *)cells;
         at + 8 <= count && !(pairs[0] | pairs[1] | pairs[2] | pairs[3]); pairs += 4)
        at += 8;
    while (at < count && !cells[at])
        at++;
    return at;
}

static uint64_t concrete_span(uint64_t address, uint64_t size)
{
    for (uint64_t done = 0, part; done < size && chunk_count > 1; done += part) {
        part = in_line(address + done, size - done);
        const uint32_t *cells =
            filter_is_line_watched(address + done) ? find_cell(address + done) : NULL;
        const uint64_t empty = cells ? count_empty(cells, part) : part;
        if (empty < part)
            return done + empty;
    }
    return size;
}

uint64_t shadow_concrete_span(uint64_t address, uint64_t size)
{
    const uint64_t span = concrete_span(address, size);
    short_read_touch(address, MIN(span + 1, size));
    return span;
}

bool shadow_is_concrete(uint64_t address, uint64_t size)
{
    return concrete_span(address, size) == size;
}

bool shadow_is_empty(void)
{
    return chunk_count == 1;
}

void shadow_export(uint32_t *cells, uint64_t address, uint64_t size)
{
    for (uint64_t done = 0, part; done < size; done += part) {
        part = in_chunk(address + done, size - done);
        const uint32_t *own = find_cell(address + done);
        for (uint32_t i = 0; i < part; i++)
            cells[done + i] = own ? own[i] : 0;
    }
}

void shadow_import(uint64_t address, const uint32_t *cells, uint64_t size)
{
    for (uint64_t done = 0, part; done < size; done += part) {
        part = in_chunk(address + done, size - done);
        uint32_t *own = open_cells(address + done, part);
        for (uint32_t i = 0; own && i < part; i++)
            own[i] = cells[done + i];
    }
}

uint64_t shadow_labelled_span(uint64_t address, uint32_t offset, uint64_t size)
{
    const struct window seen = term_window_within(offset, size);
    for (uint64_t done = seen.start; done < seen.end;) {
        const uint32_t *cell = find_cell(address + done);
        for (const uint64_t end = done + in_chunk(address + done, seen.end - done); done < end;
             done++)
            if (!cell || *cell++ != (input_cell | (offset + done)))
                return done;
    }
    return size;
}

/* Both ranges lie in one chunk each. */
static void copy_piece(uint64_t to, uint64_t from, uint32_t size)
{
    if (concrete_span(from, size) == size) {
        shadow_clear(to, size);
        return;
    }
    const uint32_t *source = find_cell(from);
    uint32_t *cells = open_cells(to, size);
    for (uint32_t i = 0; source && cells && i < size; i++) {
        const uint32_t at = to < from ? i : size - 1 - i;
        cells[at] = source[at];
    }
}

void shadow_copy(uint64_t to, uint64_t from, uint64_t size)
{
    short_read_touch(from, size);
    const bool backwards = to - from < size;
    for (uint64_t left = size, part; left && chunk_count > 1; left -= part) {
        if (backwards)
            part =
                MIN(left, MIN((to + left - 1) % CHUNK_BYTES, (from + left - 1) % CHUNK_BYTES) + 1);
        else
            part = in_chunk(to + size - left, in_chunk(from + size - left, left));
        const uint64_t at = backwards ? left - part : size - left;
        copy_piece(to + at, from + at, (uint32_t)part);
    }
}
