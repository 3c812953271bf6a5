/* Divides work among a few ways of doing it, by what each has lately gained for its work. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SHARES = 4 };

struct share {
    double gain, work; /* Sums that fade. */
    double credit;     /* The work that it is owed. */
    bool is_closed;    /* It gets no work. The first is never closed. */
};

/* The items start as zeros. */
struct shares {
    struct share items[MAX_SHARES];
    uint32_t count;
    bool is_even; /* All get the same, whatever they gain. */
};

/* The one that is owed most. */
uint32_t shares_next(const struct shares *shares);
void shares_record(struct shares *shares, uint32_t index, double gain, double work);
