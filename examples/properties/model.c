/* A ring buffer must do what a plain array does. Its flush has a fault. */
#include <pathsmith.h>
#include <stdbool.h>
#include <stdint.h>

enum { SIZE = 4 };

static uint8_t ring[SIZE];
static unsigned head, tail, count;

static bool put(uint8_t value)
{
    if (count == SIZE)
        return false;
    ring[head++ % SIZE] = value;
    return ++count;
}

static bool get(uint8_t *value)
{
    if (!count)
        return false;
    *value = ring[tail++ % SIZE];
    return count--;
}

static void flush(void)
{
    head = count = 0;
}

enum operation { PUT, GET, FLUSH };

int main(void)
{
    uint8_t model[256] = {0}, added = 0, taken = 0, value;
    for (;;) {
        enum operation operation;
        PATHSMITH_SYMBOLIC(operation);
        if (operation == PUT) {
            PATHSMITH_SYMBOLIC(value);
            if (put(value))
                model[added++] = value;
        } else if (operation == GET && get(&value)) {
            PATHSMITH_CHECK_EQ(value, model[taken++]);
        } else if (operation == FLUSH) {
            flush();
            taken = added;
        }
    }
}
