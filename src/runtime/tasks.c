#include "runtime/tasks.h"

#include "runtime/kernel.h"

#include <dirent.h>
#include <fcntl.h>
#include <time.h>

enum { MICROS = 1000000, DEEPEST = 8, TEXT_SIZE = 256 };

/* Takes the digits at `*text`. */
static uint32_t take_number(const char **text)
{
    uint32_t number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        number = 10 * number + (uint32_t)(**text - '0');
    return number;
}

static char *put_text(char *to, const char *text)
{
    while ((*to = *text++))
        to++;
    return to;
}

static char *put_number(char *to, uint32_t number)
{
    if (number >= 10)
        to = put_number(to, number / 10);
    *to = (char)('0' + number % 10);
    return to + 1;
}

/* The number that a link ends with. */
static uint32_t read_id(const char *link)
{
    char text[32] = {0};
    const int64_t length = KERNEL(readlink, link, text, sizeof text - 1);
    const char *last = text + MAX(length, 0);
    while (last > text && last[-1] != '/')
        last--;
    return take_number(&last);
}

uint32_t tasks_own_process(void)
{
    return read_id("/proc/self");
}

static void read_of_thread(int64_t folder, const char *thread, const char *name, char *text)
{
    put_text(put_text(text, thread), name);
    const int64_t fd = KERNEL(openat, folder, text, O_RDONLY);
    const int64_t length = KERNEL(read, fd, text, TEXT_SIZE - 1);
    text[MAX(length, 0)] = 0;
    KERNEL(close, fd);
}

/* The state follows the thread's name, which is in brackets and may hold anything. */
static bool is_ready(const char *status)
{
    char state = 0;
    for (; *status; status++)
        if (status[0] == ')' && status[1])
            state = status[2];
    return state == 'R' || state == 'D';
}

static bool rests(uint32_t process, uint32_t own_thread, uint32_t depth);

static bool thread_rests(int64_t folder, const char *name, uint32_t own_thread, uint32_t depth)
{
    char text[TEXT_SIZE];
    if (take_number(&(const char *){name}) != own_thread) {
        read_of_thread(folder, name, "/stat", text);
        if (is_ready(text))
            return false;
    }
    read_of_thread(folder, name, "/children", text);
    for (const char *next = text; *next && depth < DEEPEST; next += *next != 0)
        if (!rests(take_number(&next), own_thread, depth + 1))
            return false;
    return true;
}

static bool rests(uint32_t process, uint32_t own_thread, uint32_t depth)
{
    _Alignas(struct dirent64) char entries[TEXT_SIZE] = {0};
    put_text(put_number(put_text(entries, "/proc/"), process), "/task");
    const int64_t folder = KERNEL(open, entries, O_RDONLY | O_DIRECTORY);
    bool all = true;
    for (int64_t size; all && (size = KERNEL(getdents64, folder, entries, sizeof entries)) > 0;) {
        for (const char *at = entries; all && at < entries + size;) {
            const struct dirent64 *entry = (const struct dirent64 *)at;
            all = entry->d_name[0] == '.' || thread_rests(folder, entry->d_name, own_thread, depth);
            at += entry->d_reclen;
        }
    }
    KERNEL(close, folder);
    return all;
}

/* One look may pass a thread just before another wakes it, and falls asleep itself. */
bool tasks_others_rest(uint32_t root)
{
    enum { LOOKS = 2 };
    const uint32_t own_thread = read_id("/proc/thread-self");
    for (uint32_t i = 0; i < LOOKS; i++)
        if (!rests(root, own_thread, 0))
            return false;
    return true;
}

uint64_t tasks_now(void)
{
    struct timespec now = {0};
    KERNEL(clock_gettime, CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * MICROS + (uint64_t)now.tv_nsec / 1000;
}

void tasks_nap(uint64_t micros)
{
    KERNEL(nanosleep,
           (&(struct timespec){(time_t)(micros / MICROS), (long)(micros % MICROS * 1000)}), 0);
}
