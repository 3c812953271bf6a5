/* A model apart from any build: rows of numbers under names, and tokens. It is plain bytes, so that
 * it can be hashed and sent as it is. */
#pragma once

#include "base/file.h"

/* All zeros is empty. */
struct saved_model {
    byte_array bytes;
};

/* A token is a name with no values. */
struct row {
    const char *name; /* It ends with a NUL, but a token may hold others. */
    uint32_t name_size, count;
    const float *values;
};

void saved_model_add(struct saved_model *model, struct row row);
void saved_model_add_named(struct saved_model *model, const char *name, const float *values,
                           size_t count);
/* Moves `row`, which starts as zeros, on to the next. False if there is none. */
bool saved_model_next(const struct saved_model *model, struct row *row);

/* Replaces `mean`. A row counts only among the models that have it, and each token comes once. */
void saved_model_average(struct saved_model *mean, const struct saved_model *models, size_t count);
/* 0 if it is empty. */
uint64_t saved_model_hash(const struct saved_model *model);

static inline void saved_model_free(struct saved_model *model)
{
    ARRAY_FREE(model->bytes);
}

/* The rows of the built-in model, up to one with no name. */
extern const struct row saved_model_builtin[];
