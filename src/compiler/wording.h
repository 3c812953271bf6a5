/* What a reader of the source would see in a condition. */
#pragma once

#include "compiler/sites.h"

/* A bit for each enum wording_flag, of a site that is no switch. */
uint32_t wording_flags(const struct site *site);
