/* Tells the user of a call that the confinement refused, and how to let it through. */
#pragma once

#include "protocol/refusal.h"

/* A sentence, which the caller frees; NULL if no call was refused. `refusal` may hold anything. */
char *refusal_explain(const struct refusal *refusal);
