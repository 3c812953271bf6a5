/* A libFuzzer harness that compares two builds of another. Each is a shared library, which has only
 * its two entries to show, under its own names. */
#include "harness.h"

#include <stdlib.h>
#include <string.h>

__attribute__((weak)) int initialise_old(int *argc, char ***argv);
__attribute__((weak)) int initialise_new(int *argc, char ***argv);
int test_old(const uint8_t *data, size_t size);
int test_new(const uint8_t *data, size_t size);
void __pathsmith_observe(const char *name, const void *address, size_t size, int is_variable);

static uint64_t hash;

static void mix(uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
}

void __pathsmith_observe(const char *name, const void *address, size_t size, int is_variable)
{
    (void)name;
    (void)is_variable;
    const uint8_t *bytes = address;
    mix(size);
    for (uint64_t word; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        __builtin_memcpy(&word, bytes, sizeof word);
        mix(word);
    }
    while (size)
        mix(bytes[--size]);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    return initialise_old ? initialise_old(argc, argv) | initialise_new(argc, argv) : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hash = 0;
    test_old(data, size);
    const uint64_t old = hash;
    hash = 0;
    test_new(data, size);
    if (hash != old)
        abort();
    return 0;
}
