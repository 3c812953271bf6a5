#include "unit/script.h"

#include "driver/objects.h"
#include "driver/sequence.h"
#include "protocol/failures.h"

#include <ctype.h>

static bool read_fact(char *line, struct fact *fact)
{
#define X(word) #word,
    static const char *const words[] = {UNIT_EVENTS(X)};
#undef X
    const char *word = strsep(&line, " ");
    while (fact->event < EVENT_COUNT && strcmp(words[fact->event], word) != 0)
        fact->event++;
    if (!line)
        return false;
    fact->first = (uint32_t)strtoul(line, &line, 10);
    fact->second = (uint32_t)strtoul(line, &line, 10);
    if (*line++ != ' ' || !*line)
        return false;
    fact->tag = (enum unit_tag)line[0];
    fact->integer = strtoll(++line, NULL, 10);
    fact->real = strtod(line, NULL);
    for (; fact->tag == TAG_BYTES && isxdigit((uint8_t)line[0]) && line[1]; line += 2)
        ARRAY_PUSH(fact->bytes, (uint8_t)strtoul((char[]){line[0], line[1], 0}, NULL, 16));
    return fact->event < EVENT_COUNT;
}

/* The library may have written over what the driver knows. */
static bool fits(const struct script *script, const struct fact *fact)
{
    const struct script_call *call = script_last(script);
    if (!call || (fact->tag == TAG_OBJECT && (uint64_t)fact->integer >= UNIT_MOST_OBJECTS))
        return false;
    const size_t count = call->function->parameters.count;
    if (fact->event == EVENT_takes || call->facts.count < count)
        return fact->event == EVENT_takes && fact->first == call->facts.count &&
               fact->first < count;
    if (fact->event == EVENT_writes)
        return fact->first < script->calls.count &&
               fact->second < script->calls.items[fact->first].function->parameters.count;
    if (fact->event == EVENT_fails)
        return fact->first < FAILURE_KIND_COUNT && (uint64_t)fact->integer < MANNER_COUNT;
    if (fact->event == EVENT_has)
        return fact->first < UNIT_MOST_OBJECTS;
    return fact->first < count + (fact->event != EVENT_keeps) &&
           (fact->event != EVENT_makes || fact->tag == TAG_OBJECT);
}

static void drop_unfinished(struct script *script)
{
    struct script_call *call = (struct script_call *)script_last(script);
    if (!call || call->facts.count >= call->function->parameters.count)
        return;
    ARRAY_EACH(fact, call->facts)
        ARRAY_FREE(fact->bytes);
    ARRAY_FREE(call->facts);
    script->calls.count--;
}

static void add_line(struct script *script, const struct api *api, char *line)
{
    struct fact fact = {0};
    const bool is_read = read_fact(line, &fact);
    if (is_read && fact.event == EVENT_call && fact.first < api->functions.count &&
        fact.second <= UNIT_MOST_CALLS) {
        drop_unfinished(script);
        ARRAY_PUSH(script->calls, (struct script_call){&api->functions.items[fact.first],
                                                       .position = fact.second});
    } else if (is_read && fact.event == EVENT_ends) {
        script->has_ended = true;
        script->leaks = fact.first;
    } else if (is_read && fits(script, &fact)) {
        ARRAY_PUSH(script->calls.items[script->calls.count - 1].facts, fact);
        return;
    }
    ARRAY_FREE(fact.bytes);
}

void script_read(struct script *script, const struct api *api, const uint8_t *output, size_t size)
{
    size_t transcribed = 0;
    script_free(script);
    for (const uint8_t *at = output, *end = output + size, *next;
         (at = memmem(at, (size_t)(end - at), UNIT_PREFIX, strlen(UNIT_PREFIX))) &&
         (next = memchr(at, '\n', (size_t)(end - at)));
         at = next) {
        transcribed += (size_t)(next + 1 - at);
        at += strlen(UNIT_PREFIX);
        char *line = memory_format("%.*s", (int)(next - at), at);
        add_line(script, api, line);
        free(line);
    }
    script->prints = transcribed < size;
    drop_unfinished(script);
}

void script_free(struct script *script)
{
    ARRAY_EACH(call, script->calls) {
        ARRAY_EACH(fact, call->facts)
            ARRAY_FREE(fact->bytes);
        ARRAY_FREE(call->facts);
    }
    ARRAY_FREE(script->calls);
    *script = (struct script){0};
}

struct fact *script_fact(const struct script_call *call, enum unit_event event, size_t first)
{
    ARRAY_EACH(fact, call->facts)
        if (fact->event == event && fact->first == first)
            return fact;
    return NULL;
}
