/* What all trials on one program share. */
#pragma once

#include "program/changed_code.h"
#include "reference/reference.h"

struct subject {
    struct command command;
    struct program program;
    ARRAY(struct input) initial; /* Each trial runs these first. If none, it starts at random. */
    uint64_t initial_hash;       /* Of them, in the order that they were given in. */
    bool has_exact_budget;       /* The user has chosen one, which holds if it has room for them. */
    goal_array goals;            /* What `auto` steers towards, and stops at. */
    uint64_t *scope;             /* A bitset of the branches of --focus, or NULL. */
    struct changed_code change;  /* What it steers towards, and goes on testing. */
    struct reference reference;
};
