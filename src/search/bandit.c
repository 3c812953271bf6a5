/* What pays changes as a campaign goes on, so records fade, and a part of the work is divided
 * equally whatever they say. */
#include "search/bandit.h"

static const double FADING = 0.995; /* With each record. */
static const double EQUAL_PART = 0.3;
static const double DOUBT = 0.05; /* Each is credited with this part of all records. */

uint32_t shares_next(const struct shares *shares)
{
    uint32_t next = 0;
    for (uint32_t i = 1; i < shares->count; i++)
        if (!shares->items[i].is_closed && shares->items[i].credit > shares->items[next].credit)
            next = i;
    return next;
}

/* Its gain for a unit of work, drawn towards the mean of all while it has had little. */
static double yield_of(const struct shares *shares, uint32_t index)
{
    double gain = 1, work = 1;
    for (uint32_t i = 0; i < shares->count; i++) {
        gain += shares->items[i].gain;
        work += shares->items[i].work;
    }
    return (shares->items[index].gain + DOUBT * gain) / (shares->items[index].work + DOUBT * work);
}

void shares_record(struct shares *shares, uint32_t index, double gain, double work)
{
    struct share *items = shares->items;
    items[index].gain += gain;
    items[index].work += work;
    items[index].credit -= work;
    double merits[MAX_SHARES] = {0}, total = 0, open = 0;
    for (uint32_t i = 0; i < shares->count; i++) {
        const double yield = items[i].is_closed ? 0 : shares->is_even ? 1 : yield_of(shares, i);
        total += merits[i] = yield * yield;
        open += !items[i].is_closed;
    }
    for (uint32_t i = 0; i < shares->count; i++) {
        if (!items[i].is_closed)
            items[i].credit += work * (EQUAL_PART / open + (1 - EQUAL_PART) * merits[i] / total);
        items[i].gain *= FADING;
        items[i].work *= FADING;
    }
}
