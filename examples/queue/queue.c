#include "queue.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct message {
    message *next;
    enum urgency urgency;
    size_t size;
    unsigned char bytes[];
};

struct queue {
    queue_options options;
    message *first;
    int count;
};

queue *queue_new(const queue_options *options)
{
    queue *q = calloc(1, sizeof *q);
    q->options = options ? *options : (queue_options){4, NULL};
    return q;
}

void queue_free(queue *q)
{
    while (q && q->first)
        message_free(queue_pop(q));
    free(q);
}

int queue_push(queue *q, message *m)
{
    assert(q && m);
    if (q->count >= q->options.limit) {
        if (q->options.on_full)
            q->options.on_full(q->count);
        return 0;
    }
    message **place = &q->first;
    while (*place && m->urgency == URGENCY_LOW)
        place = &(*place)->next;
    m->next = *place;
    *place = m;
    q->count++;
    return 1;
}

message *queue_pop(queue *q)
{
    message *m = q->first;
    if (m) {
        q->first = m->next;
        m->next = NULL;
        q->count--;
    }
    return m;
}

const message *queue_peek(const queue *q)
{
    return q ? q->first : NULL;
}

void queue_count(const queue *q, int *count)
{
    if (q && count)
        *count = q->count;
}

char *queue_to_string(const queue *q)
{
    char *text = q ? malloc(32) : NULL;
    if (text)
        snprintf(text, 32, "%d waiting", q->count);
    return text;
}

int queue_write(const queue *q, FILE *stream)
{
    return q && stream ? fprintf(stream, "%d\n", q->count) : -1;
}

unsigned long queue_identity(const queue *q)
{
    return (unsigned long)q;
}

message *message_new(const unsigned char *bytes, size_t size, enum urgency urgency)
{
    if (!bytes)
        return NULL;
    /* The fault: what follows the mark may be missing. */
    if (size >= 2 && bytes[size - 2] == '!' && bytes[size - 1] == '!' && bytes[size] == '!')
        urgency = URGENCY_HIGH;
    message *m = malloc(sizeof *m + size);
    *m = (message){NULL, urgency, size};
    memcpy(m->bytes, bytes, size);
    return m;
}

void message_free(message *m)
{
    free(m);
}

size_t message_copy(const message *m, char *out, size_t capacity)
{
    if (!m || !out || capacity < m->size)
        return 0;
    memcpy(out, m->bytes, m->size);
    return m->size;
}

void digest_init(digest *d, const char *label)
{
    assert(d && label);
    *d = (digest){1, strdup(label)};
}

unsigned long digest_add(digest *d, const message *m)
{
    assert(d && m);
    for (size_t i = 0; i < m->size; i++)
        d->sum = d->sum * 31 + m->bytes[i];
    return d->sum;
}

void digest_end(digest *d)
{
    if (d)
        free(d->label);
}
