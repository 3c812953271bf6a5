/* Makes any bytes fit to be shown. */
#pragma once

#include <stddef.h>

/* UTF-8 that shows what any bytes hold. Stray bytes are read as Latin-1; characters that would act
 * on the text around them, other than tabs and line ends, become visible. The caller frees it. */
char *legible_text(const void *bytes, size_t size);
