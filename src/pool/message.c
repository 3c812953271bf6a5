/* Packs messages into bytes, and finds them there again. */
#include "pool/message.h"

#include "pool/connection.h"

#include <assert.h>

void *message_add(byte_array *out, enum message_kind kind, size_t size)
{
    const size_t start = out->count;
    const size_t whole = sizeof(struct message) + (size + 7) / 8 * 8;
    ARRAY_RESIZE(*out, start + whole);
    struct message *message = memset(out->items + start, 0, whole);
    message->version = MESSAGE_VERSION;
    message->kind = (uint16_t)kind;
    message->size = (uint32_t)whole;
    return message->body;
}

static void copy(void *to, const void *from, size_t size)
{
    if (size)
        memcpy(to, from, size);
}

void message_put(byte_array *out, enum message_kind kind, const void *body, size_t size)
{
    copy(message_add(out, kind, size), body, size);
}

void message_put_discovery(byte_array *out, const struct discovery *discovery, bool is_known)
{
    const struct trace *trace = discovery->trace;
    const size_t gained_size = discovery->gained_count * sizeof *discovery->gained;
    const size_t input_size = is_known ? 0 : trace->input.count;
    struct packed_discovery *packed =
        message_add(out, MESSAGE_DISCOVERY, sizeof *packed + gained_size + input_size);
    *packed = (struct packed_discovery){
        .executions = discovery->totals->executions,
        .seconds = discovery->totals->seconds,
        .outcome = trace->outcome,
        .status = trace->status,
        .last_branch = trace->last_branch,
        .symptom = discovery->symptom,
        .suspected = discovery->suspected,
        .gained_count = (uint32_t)discovery->gained_count,
        .stage = discovery->stage,
        .input_size = (uint32_t)input_size,
        .is_known = is_known,
    };
    copy(packed->gained, discovery->gained, gained_size);
    copy(packed->gained + packed->gained_count, trace->input.items, input_size);
}

void message_put_model(byte_array *out, const struct saved_model *model)
{
    struct packed_bytes *packed =
        message_add(out, MESSAGE_MODEL, sizeof *packed + model->bytes.count);
    packed->size = model->bytes.count;
    copy(packed->bytes, model->bytes.items, model->bytes.count);
}

void message_take_model(const struct packed_bytes *packed, struct saved_model *model)
{
    ARRAY_ASSIGN(model->bytes, packed->bytes, packed->size);
}

const struct message *message_at(const byte_array *bytes, size_t offset)
{
    if (bytes->count - offset < sizeof(struct message))
        return NULL;
    const struct message *message = (const void *)(bytes->items + offset);
    assert(message->version == MESSAGE_VERSION && message->size >= sizeof *message);
    return message->size <= bytes->count - offset ? message : NULL;
}

const struct message *message_await(int socket, byte_array *bytes)
{
    const struct message *message;
    while (!(message = message_at(bytes, 0)) && connection_receive(socket, bytes, true))
        continue;
    return message;
}
