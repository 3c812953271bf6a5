/* The reports of AddressSanitizer and UndefinedBehaviorSanitizer. */
#pragma once

#include "triage/symbols.h"

/* Gives the diagnosis the crash context's report, if there is one. The symbols must have been
 * loaded from this crash context. */
void sanitizer_attach(struct diagnosis *diagnosis, struct symbols *symbols,
                      const struct crash_context *crash);
