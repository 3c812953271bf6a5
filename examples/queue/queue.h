/* A queue of messages: a small library for `pathsmith unit`. It has one fault on purpose. */
#pragma once

#include <stdio.h>

typedef struct queue queue;
typedef struct message message;

enum urgency { URGENCY_LOW = 10, URGENCY_HIGH = 20 };

/* The caller allocates it. */
typedef struct {
    unsigned long sum;
    char *label;
} digest;

typedef struct {
    int limit;
    void (*on_full)(int count);
} queue_options;

queue *queue_new(const queue_options *options);
void queue_free(queue *q);
/* If it gives 1, the queue owns the message. */
int queue_push(queue *q, message *m);
/* The caller owns it again. */
message *queue_pop(queue *q);
const message *queue_peek(const queue *q);
void queue_count(const queue *q, int *count);
/* The caller frees it. */
char *queue_to_string(const queue *q);
int queue_write(const queue *q, FILE *stream);
int queue_log(const char *format, ...);
unsigned long queue_identity(const queue *q);

message *message_new(const unsigned char *bytes, size_t size, enum urgency urgency);
void message_free(message *m);
size_t message_copy(const message *m, char *out, size_t capacity);

void digest_init(digest *d, const char *label);
unsigned long digest_add(digest *d, const message *m);
void digest_end(digest *d);
