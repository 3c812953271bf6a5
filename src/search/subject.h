/* What all trials on one program share. */
#pragma once

#include "exec/command.h"
#include "program/program.h"

/* A goal is reached when any one of its branches is covered. */
typedef ARRAY(index_array) goal_array;

struct subject {
    struct command command;
    struct program program;
    ARRAY(struct input) initial; /* Each trial runs these first. If none, it starts at random. */
    uint64_t initial_hash;       /* Of them, in the order that they were given in. */
    bool has_exact_budget;       /* The user has chosen one, which holds if it has room for them. */
    goal_array goals;            /* What `auto` steers towards. */
};
