/* A library in many styles, for `pathsmith unit`. Those that are called bad_ have a fault. */
#pragma once

#include <stddef.h>
#include <stdio.h>

struct ring {
    int count;
};

typedef struct {
    int low, high;
} halves;

typedef struct st *st_t;
typedef char *text;

void ring_init(struct ring *ring);
int ring_push(struct ring *ring);

st_t st_new(void);
void st_free(st_t self);

text text_new(void);
size_t text_length(text self);
void text_free(text self);

halves split(unsigned char byte);
void sort_pair(int *a, size_t n);
int count_commas(const char *begin, const char *end);
int trace_of(int matrix[2][2]);
int check(int value);
int next_ticket(void);
int say(int value);
void report_to(FILE *stream);

void bad_hex(unsigned char byte, char out[2]);
int bad_key(const char *line, void (*found)(void *), void *user);
void bad_leak(int size);
