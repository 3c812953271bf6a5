#include "pool/inbox.h"

#include "base/bitset.h"
#include "pool/connection.h"

void inbox_init(struct inbox *inbox, int socket, uint32_t branch_count)
{
    *inbox = (struct inbox){
        socket, .tested = memory_new(bitset_words(branch_count), sizeof *inbox->tested)};
}

void inbox_free(struct inbox *inbox)
{
    ARRAY_FREE(inbox->bytes);
    saved_model_free(&inbox->model);
    free(inbox->tested);
}

bool inbox_await_trial(struct inbox *inbox, struct assignment *assignment)
{
    connection_consume(&inbox->bytes, inbox->heard);
    inbox->taken = inbox->heard = inbox->owed = 0;
    for (bool found = false; !found;) {
        const struct message *message = message_await(inbox->socket, &inbox->bytes);
        if (!message)
            return false;
        found = message->kind == MESSAGE_TRIAL;
        if (found)
            memcpy(assignment, message->body, sizeof *assignment);
        else if (message->kind == MESSAGE_MODEL)
            message_take_model((const void *)message->body, &inbox->model);
        connection_consume(&inbox->bytes, message->size);
    }
    if (assignment->trial.model)
        assignment->trial.model = &inbox->model;
    return true;
}

static bool receive_all(struct inbox *inbox)
{
    for (size_t before = SIZE_MAX; inbox->bytes.count != before;) {
        before = inbox->bytes.count;
        if (!connection_receive(inbox->socket, &inbox->bytes, false))
            return false;
    }
    return true;
}

bool inbox_listen(struct inbox *inbox)
{
    connection_consume(&inbox->bytes, inbox->taken);
    inbox->heard -= inbox->taken;
    inbox->taken = 0;
    if (!receive_all(inbox))
        return false;
    for (const struct message *message; (message = message_at(&inbox->bytes, inbox->heard));
         inbox->heard += message->size) {
        if (message->kind == MESSAGE_STOP)
            return false;
        const struct tested_branches *tested = (const void *)message->body;
        for (size_t i = 0; message->kind == MESSAGE_TESTED && i < tested->count; i++)
            bitset_add(inbox->tested, tested->branches[i]);
    }
    return true;
}

bool inbox_take_offer(struct inbox *inbox, struct input *input)
{
    while (inbox->taken < inbox->heard) {
        const struct message *message = message_at(&inbox->bytes, inbox->taken);
        inbox->taken += message->size;
        if (message->kind == MESSAGE_OFFER) {
            const struct packed_bytes *offer = (const void *)message->body;
            ARRAY_ASSIGN(*input, offer->bytes, offer->size);
            inbox->owed += message->size;
            return true;
        }
    }
    return false;
}

bool inbox_knows(const struct inbox *inbox, const struct discovery *discovery)
{
    for (size_t i = 0; i < discovery->gained_count; i++)
        if (!bitset_has(inbox->tested, discovery->gained[i]))
            return false;
    return discovery->gained_count > 0 && !discovery_went_wrong(discovery);
}
