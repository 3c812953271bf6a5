#include "runtime/notices.h"

static struct {
    const char *place;
    uint32_t line;
} places[MAX_NOTICES];

static uint32_t counts[NOTICE_KIND_COUNT];

static char *put_text(char *to, const char *end, const char *text)
{
    while (*text && to < end)
        *to++ = *text++;
    return to;
}

static char *put_number(char *to, const char *end, uint32_t number)
{
    if (number >= 10)
        to = put_number(to, end, number / 10);
    return put_text(to, end, (const char[]){(char)('0' + number % 10), 0});
}

static void describe(struct notice *notice, enum notice_kind kind, const char *place, uint32_t line)
{
    const char *end = notice->site + sizeof notice->site - 1;
    char *to = put_text(notice->site, end, place);
    if (line)
        to = put_number(put_text(to, end, ":"), end, line);
    *to = 0;
    notice->kind = (uint8_t)kind;
    notice->count = 1;
    notice->step = (uint32_t)MIN(runtime.channel->tally.steps, UINT32_MAX);
}

/* A place is known by its address, but the name of a variable may lie in a buffer. */
static bool is_at(uint32_t index, enum notice_kind kind, const char *place, uint32_t line)
{
    const struct notice *notice = &runtime.channel->notices[index];
    if (notice->kind != kind || kind != NOTICE_withheld)
        return notice->kind == kind && places[index].place == place && places[index].line == line;
    size_t i = 0;
    while (place[i] && i + 1 < sizeof notice->site && place[i] == notice->site[i])
        i++;
    return place[i] == notice->site[i];
}

uint32_t notices_add(enum notice_kind kind, const char *place, uint32_t line)
{
    if (!runtime.tracing)
        return 0;
    struct channel *channel = runtime.channel;
    const uint32_t count = MIN(channel->tally.notice_count, MAX_NOTICES);
    for (uint32_t i = 0; i < count; i++) {
        if (is_at(i, kind, place, line)) {
            channel->notices[i].count++;
            return i + 1;
        }
    }
    if (counts[kind] == MAX_NOTICES_OF_A_KIND || count == MAX_NOTICES)
        return 0;
    counts[kind]++;
    places[count].place = place;
    places[count].line = line;
    describe(&channel->notices[count], kind, place, line);
    return channel->tally.notice_count = count + 1;
}
