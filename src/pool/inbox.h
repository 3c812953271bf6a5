/* What a worker hears from the coordinator: trials, the order to stop, and shared inputs. */
#pragma once

#include "pool/message.h"

struct inbox {
    int socket;
    byte_array bytes;
    size_t taken, heard;      /* Offsets: the offers between them wait for the trial. */
    uint64_t owed;            /* The size of the offers that are taken, and not yet acknowledged. */
    struct saved_model model; /* That of the trial. */
    uint64_t *tested;         /* The branches that the campaign is known to have a test for. */
};

void inbox_init(struct inbox *inbox, int socket, uint32_t branch_count);
void inbox_free(struct inbox *inbox);

/* Drops what was meant for the trial before. False when no more will come. */
bool inbox_await_trial(struct inbox *inbox, struct assignment *assignment);
/* Takes in what has arrived. False if the trial is to stop. */
bool inbox_listen(struct inbox *inbox);
/* False if no input waits. */
bool inbox_take_offer(struct inbox *inbox, struct input *input);

/* True if the campaign is sure not to want the discovery's input. */
bool inbox_knows(const struct inbox *inbox, const struct discovery *discovery);
