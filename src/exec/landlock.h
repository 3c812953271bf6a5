/* Confinement by Landlock: no change to any file but those named, and no signal to an outside
 * process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { LANDLOCK_WITH_TRUNCATION = 3, LANDLOCK_WITH_SIGNALS = 6 };

/* The version that the kernel has; 0 for none. */
int32_t landlock_version(void);

/* Confines the caller for good. It may still change what is below `writable`, which ends with
 * NULL, and write to the harmless devices. On failure errno has the cause. */
bool landlock_confine(const char *const *writable);
