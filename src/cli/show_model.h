/* Says in words what a model has learned. */
#pragma once

#include "rank/saved_model.h"

/* Prints nothing for an empty one. */
void show_model(const struct saved_model *model);
