/* What other models need of the repeatable random bytes. */
#pragma once

#include <stddef.h>

/* Fills `buffer` with the run's next random bytes, which are concrete. */
__attribute__((visibility("hidden"))) void random_fill(void *buffer, size_t size);
