/* A row is the size of its name and its count, then the name, padded, and then the values. */
#include "rank/saved_model.h"

#include "base/hash.h"
#include "base/map.h"

struct row_header {
    uint32_t name_size, count;
};

static size_t room_for_name(uint32_t size)
{
    return (size / sizeof(float) + 1) * sizeof(float);
}

void saved_model_add(struct saved_model *model, struct row row)
{
    const struct row_header header = {row.name_size, row.count};
    const size_t start = model->bytes.count, room = room_for_name(row.name_size);
    ARRAY_RESIZE(model->bytes, start + sizeof header + room + row.count * sizeof(float));
    uint8_t *name = mempcpy(model->bytes.items + start, &header, sizeof header);
    memcpy(memset(name, 0, room), row.name, row.name_size);
    if (row.count)
        memcpy(name + room, row.values, row.count * sizeof(float));
}

void saved_model_add_named(struct saved_model *model, const char *name, const float *values,
                           size_t count)
{
    saved_model_add(model, (struct row){name, (uint32_t)strlen(name), (uint32_t)count, values});
}

bool saved_model_next(const struct saved_model *model, struct row *row)
{
    const uint8_t *start =
        row->name ? (const void *)(row->values + row->count) : model->bytes.items;
    if (!start || start == model->bytes.items + model->bytes.count)
        return false;
    const struct row_header *header = (const void *)start;
    const char *name = (const char *)(header + 1);
    *row = (struct row){name, header->name_size, header->count,
                        (const void *)(name + room_for_name(header->name_size))};
    return true;
}

void saved_model_average(struct saved_model *mean, const struct saved_model *models, size_t count)
{
    struct map ends = {0},
               seen = {0}; /* Of each row: where it ends in `mean`; how often it came. */
    mean->bytes.count = 0;
    for (size_t i = 0; i < count; i++) {
        for (struct row row = {0}; saved_model_next(&models[i], &row);) {
            const uint64_t key = hash_combine(hash_bytes(row.name, row.name_size), row.count);
            const uint64_t times = ++*map_insert(&seen, key);
            if (times == 1) {
                saved_model_add(mean, row);
                *map_insert(&ends, key) = mean->bytes.count;
            }
            float *values =
                (float *)(void *)(mean->bytes.items + *map_find(&ends, key)) - row.count;
            for (uint32_t j = 0; j < row.count; j++)
                values[j] += (row.values[j] - values[j]) / (float)times;
        }
    }
    map_free(&ends);
    map_free(&seen);
}

uint64_t saved_model_hash(const struct saved_model *model)
{
    return model->bytes.count ? hash_bytes(model->bytes.items, model->bytes.count) : 0;
}
