/* Allocation that cannot fail, and growable arrays. Running out of memory ends the process. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
/* These evaluate their arguments more than once. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(a, b)                 \
    do {                           \
        __typeof__(a) held_ = (a); \
        (a) = (b);                 \
        (b) = held_;               \
    } while (0)

/* Zeroed room for `count` items. The caller frees what these return. */
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_copy(const void *source, size_t size);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *memory_format(const char *format, ...);

/* A growable array. All zeros is empty; setting `count` to 0 empties it and keeps its room. */
#define ARRAY(type)              \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

__attribute__((returns_nonnull)) void *array_grow(void *items, size_t *capacity, size_t wanted,
                                                  size_t item_size);

/* These evaluate `array` and `n` more than once. New items are not initialised. */
#define ARRAY_RESERVE(array, n)                      \
    ((void)((array).items && (n) <= (array).capacity \
                ? NULL                               \
                : ((array).items =                   \
                       array_grow((array).items, &(array).capacity, n, sizeof *(array).items))))
#define ARRAY_RESIZE(array, n) (ARRAY_RESERVE(array, n), (void)((array).count = (n)))
#define ARRAY_PUSH(array, ...)                \
    (ARRAY_RESERVE(array, (array).count + 1), \
     (void)((array).items[(array).count++] = (__VA_ARGS__)))
#define ARRAY_ASSIGN(array, source, n)                                                           \
    (ARRAY_RESIZE(array, n),                                                                     \
     (void)((array).count ? memcpy((array).items, source, (array).count * sizeof *(array).items) \
                          : NULL))
/* Gives at least `n` items to an array that holds only zeros. A large one takes memory only where
 * it is written. */
#define ARRAY_WIDEN_ZEROS(array, n)                                              \
    ((void)((n) <= (array).count                                                 \
                ? NULL                                                           \
                : (free((array).items),                                          \
                   (array).count = (array).capacity = MAX(n, 2 * (array).count), \
                   (array).items = memory_new((array).count, sizeof *(array).items))))
#define ARRAY_FREE(array) (free((array).items), (void)memset(&(array), 0, sizeof(array)))
#define ARRAY_EACH(item, array)                              \
    for (__typeof__(*(array).items) *(item) = (array).items; \
         (item) && (item) < (array).items + (array).count; (item)++)

typedef ARRAY(char *) string_array; /* It owns its strings. */

void strings_free(string_array *strings);

typedef ARRAY(uint32_t) index_array;
