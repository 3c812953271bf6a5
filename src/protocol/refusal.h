/* A system call that the confinement may have made fail. */
#pragma once

#include <stdint.h>

struct refusal {
    int32_t error; /* 0 if there was none. */
    char call[16];
    char path[256]; /* As the program gave it; empty if the call takes none. */
};
