/* Random bytes. Under the engine they repeat from run to run, so that traces do. */
#include "runtime/libc/random.h"

#include "runtime/libc/model.h"

#include "runtime/sanitizers.h"
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

/* glibc has these since 2.36. Before that, a program that calls them brings libbsd. */
EXPORT __attribute__((weak)) uint32_t arc4random(void);
EXPORT __attribute__((weak)) void arc4random_buf(void *, size_t);
EXPORT __attribute__((weak)) uint32_t arc4random_uniform(uint32_t bound);

static uint64_t state;

void random_fill(void *buffer, size_t size)
{
    notices_unfollowed("random bytes", 0);
    for (size_t i = 0; i < size; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        ((uint8_t *)buffer)[i] = (uint8_t)(state >> 56);
    }
    sanitizers_initialise(buffer, size);
    model_clear((uintptr_t)buffer, size);
}

MODEL(ssize_t, getrandom, (void *buffer, size_t size, unsigned flags))
{
    ENTER(getrandom);
    const ssize_t got = getrandom(buffer, size, flags);
    if (runtime.channel && got > 0)
        random_fill(buffer, (size_t)got);
    return got;
}

MODEL(int, getentropy, (void *buffer, size_t size))
{
    ENTER(getentropy);
    const int status = getentropy(buffer, size);
    if (runtime.channel && status == 0)
        random_fill(buffer, size);
    return status;
}

MODEL(void, arc4random_buf, (void *buffer, size_t size))
{
    ENTER(arc4random_buf);
    if (runtime.channel)
        random_fill(buffer, size);
    else
        arc4random_buf(buffer, size);
}

static uint32_t random_word(void)
{
    uint32_t word;
    random_fill(&word, sizeof word);
    return word;
}

MODEL(uint32_t, arc4random, (void))
{
    ENTER(arc4random);
    return runtime.channel ? random_word() : arc4random();
}

MODEL(uint32_t, arc4random_uniform, (uint32_t bound))
{
    ENTER(arc4random_uniform);
    return runtime.channel ? (uint32_t)((uint64_t)random_word() * bound >> 32)
                           : arc4random_uniform(bound);
}
