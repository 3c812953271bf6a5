#include "styles.h"

#include <stdlib.h>
#include <string.h>

struct st {
    int unused;
};

void ring_init(struct ring *ring)
{
    memset(ring, 0, sizeof *ring);
}

int ring_push(struct ring *ring)
{
    return ring->count < 1 ? ++ring->count : -1;
}

st_t st_new(void)
{
    return calloc(1, sizeof(struct st));
}

void st_free(st_t self)
{
    free(self);
}

/* Its length lies before it. */
text text_new(void)
{
    char *block = calloc(2, 1);
    return block ? block + 1 : NULL;
}

size_t text_length(text self)
{
    return (size_t)self[-1];
}

void text_free(text self)
{
    free(self - 1);
}

halves split(unsigned char byte)
{
    return (halves){byte % 16 + 1, byte / 16 + 1};
}

void sort_pair(int *a, size_t n)
{
    if (n == 2 && a[0] > a[1]) {
        const int first = a[0];
        a[0] = a[1];
        a[1] = first;
    }
}

int count_commas(const char *begin, const char *end)
{
    int count = 0;
    for (; begin != end; begin++)
        if (*begin == ',')
            count++;
    return count;
}

int trace_of(int matrix[2][2])
{
    return matrix[0][0] ^ matrix[1][1];
}

int check(int value)
{
    return value == 7 ? next_ticket() : 0;
}

int next_ticket(void)
{
    static int tickets;
    return ++tickets;
}

int say(int value)
{
    return printf("[%d]", value & 1);
}

void report_to(FILE *stream)
{
    fputs("reported", stream);
}

void bad_hex(unsigned char byte, char out[2])
{
    if (byte == 200)
        out[byte / 100] = 0;
}

int bad_key(const char *line, void (*found)(void *), void *user)
{
    (void)found, (void)user;
    return *strchr(line, '=');
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc)
void bad_leak(int size)
{
    void **outer = size == 9 ? malloc(sizeof *outer) : NULL;
    if (outer)
        *outer = malloc(9);
}
// NOLINTEND(clang-analyzer-unix.Malloc)
