/* Confinement by seccomp: refuses the system calls that reach outside in ways that nothing else
 * stops. */
#pragma once

#include <stdbool.h>

/* What the other mechanisms already see to. The rest is refused outright. */
struct syscalls_guarded {
    bool files, truncation, signals, modes, tracing;
};

/* Confines the caller for good. On failure errno has the cause. */
bool syscalls_confine(struct syscalls_guarded guarded);
