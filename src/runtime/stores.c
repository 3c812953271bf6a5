#include "runtime/stores.h"

#include "runtime/filter.h"

/* The first two are for a whole run. They keep a program that has many such stores fast. */
enum { MAX_STORES = 4, MAX_OFFERS = 32, MAX_WATCHED_BYTES = 1 << 16 };

bool stores_are_open;

static struct open_store {
    struct indexed_store store;
    uint64_t start, hit, end; /* The addresses that it is offered to, and the one that it had. */
} open_stores[MAX_STORES];

static uint32_t store_count, offer_count;

void stores_open(const struct indexed_store *store)
{
    const uint64_t count = MIN(store->count, MAX_WATCHED_BYTES / store->stride);
    if (store_count >= MAX_STORES || offer_count >= MAX_OFFERS)
        return;
    const uint32_t slot = runtime_reserve(&store_count, 1);
    if (slot >= MAX_STORES)
        return;
    open_stores[slot] =
        (struct open_store){*store, store->base, store->base + store->index.value * store->stride,
                            store->base + count * store->stride};
    filter_watch(store->base, count * store->stride);
    stores_are_open = true;
}

struct term stores_offer(uint64_t address, struct term loaded)
{
    for (uint32_t i = 0; i < MIN(store_count, MAX_STORES); i++) {
        const struct open_store *open = &open_stores[i];
        const struct indexed_store *store = &open->store;
        if (address < open->start || address >= open->end || address == open->hit ||
            loaded.width != store->value.width || (address - store->base) % store->stride)
            continue;
        const struct term index = term_checked(store->index.expr, 64, store->index.value);
        loaded = term_select(term_with(OP_EQ, index, (address - store->base) / store->stride),
                             store->value, loaded);
        stores_are_open = ++offer_count < MAX_OFFERS;
    }
    return loaded;
}

/* A store keeps the side of the overwritten bytes that it hit. */
void stores_overwrite(uint64_t address, uint64_t size)
{
    for (uint32_t i = 0; i < MIN(store_count, MAX_STORES); i++) {
        struct open_store *open = &open_stores[i];
        if (address >= open->end || address + size <= open->start)
            continue;
        if (address > open->hit)
            open->end = address;
        else
            open->start = address + size;
    }
}
