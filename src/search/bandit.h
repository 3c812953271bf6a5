/* Divides work among a few arms: by their shares, or by what each has lately gained for its work.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_ARMS = 32 };

struct arm {
    double share;        /* 0 while it is closed, and gets no work. */
    double reward, work; /* Sums that fade. */
    double credit;       /* The work that it is owed. */
};

/* The arms start as zeros. */
struct bandit {
    struct arm arms[MAX_ARMS];
    uint32_t count;
    bool adapts;
};

/* The open arm that is owed most; `count` if none is open. */
uint32_t bandit_next(const struct bandit *bandit);

void bandit_record(struct bandit *bandit, uint32_t index, double reward, double work);
