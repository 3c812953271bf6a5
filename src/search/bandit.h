/* Divides work among a few arms: a part by their shares, and the rest also by their merits. */
#pragma once

#include <stdint.h>

enum { MAX_ARMS = 32 };

struct arm {
    double share;  /* 0 while it is closed, and gets no work. */
    double merit;  /* A logarithm. */
    double credit; /* The work that it is owed. */
};

/* The arms start as zeros. */
struct bandit {
    struct arm arms[MAX_ARMS];
    uint32_t count;
};

/* The open arm that is owed most; `count` if none is open. */
uint32_t bandit_next(const struct bandit *bandit);

void bandit_charge(struct bandit *bandit, uint32_t index, double work);
