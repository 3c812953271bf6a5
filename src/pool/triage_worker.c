/* Questions and answers are messages whose body ends with an input. The triage worker reads what
 * the program left behind with libdw, so it is as well that its death costs only one answer. */
#include "pool/triage_worker.h"

#include "pool/connection.h"
#include "pool/message.h"
#include "triage/differential.h"

#include <assert.h>

struct question {
    suspicion suspected;
    struct effort effort;
};

struct triage_payload {
    struct diagnosis diagnosis;
    struct question question;
    uint32_t input_size;
    uint8_t input[];
};

static void send_payload(int socket, enum message_kind kind, const struct diagnosis *diagnosis,
                         struct question question, const struct input *input)
{
    byte_array bytes = {0};
    struct triage_payload *payload = message_add(&bytes, kind, sizeof *payload + input->count);
    if (diagnosis)
        payload->diagnosis = *diagnosis;
    payload->question = question;
    payload->input_size = (uint32_t)input->count;
    if (input->count)
        memcpy(payload->input, input->items, input->count);
    connection_send(socket, &bytes);
    ARRAY_FREE(bytes);
}

static void take_input(struct input *input, const struct message *message)
{
    const struct triage_payload *payload = (const void *)message->body;
    ARRAY_ASSIGN(*input, payload->input, payload->input_size);
}

static bool answer(struct differential *triage, const struct message *question, struct input *input,
                   struct diagnosis *diagnosis)
{
    struct error ignored; /* The trials meet the same trouble, and say so. */
    const struct triage_payload *payload = (const void *)question->body;
    if (question->kind == MESSAGE_MINIMISE)
        return differential_minimise(triage, input, diagnosis, payload->question.effort, &ignored);
    take_input(input, question);
    return differential_examine(triage, input, payload->question.suspected, diagnosis, &ignored);
}

static void serve(const struct subject *subject)
{
    struct error ignored;
    struct differential *triage = differential_open(
        &subject->command, &subject->program, &subject->reference, &subject->change, &ignored);
    if (!triage)
        return;
    byte_array inbox = {0};
    struct input input = {0};
    struct diagnosis diagnosis = {0};
    for (const struct message *question; (question = message_await(WORKER_SOCKET, &inbox)) &&
                                         answer(triage, question, &input, &diagnosis);
         connection_consume(&inbox, question->size))
        send_payload(WORKER_SOCKET, MESSAGE_DIAGNOSIS, &diagnosis, (struct question){0}, &input);
    differential_close(triage);
    ARRAY_FREE(inbox);
    ARRAY_FREE(input);
}

void triage_worker_examine(struct triage_worker *worker, const struct input *input,
                           suspicion suspected)
{
    struct error ignored; /* The next triage_worker_poll tells. */
    if (worker->process.pid || worker_start(&worker->process, serve, worker->subject, &ignored))
        send_payload(worker->process.socket, MESSAGE_EXAMINE, NULL,
                     (struct question){.suspected = suspected}, input);
}

void triage_worker_minimise(struct triage_worker *worker, struct effort effort)
{
    assert(worker->process.pid); /* It is the process that remembers the input. */
    send_payload(worker->process.socket, MESSAGE_MINIMISE, NULL,
                 (struct question){.effort = effort}, &(struct input){0});
}

enum triage_answer triage_worker_poll(struct triage_worker *worker, struct input *input,
                                      struct diagnosis *diagnosis)
{
    if (!worker->process.pid ||
        !connection_receive(worker->process.socket, &worker->inbox, false)) {
        triage_worker_stop(worker, 0);
        return TRIAGE_WORKER_FAILED;
    }
    const struct message *message = message_at(&worker->inbox, 0);
    if (!message)
        return TRIAGE_WORKER_BUSY;
    const struct triage_payload *payload = (const void *)message->body;
    take_input(input, message);
    *diagnosis = payload->diagnosis;
    worker->inbox.count = 0;
    return TRIAGE_WORKER_DONE;
}

int triage_worker_descriptor(const struct triage_worker *worker)
{
    return worker->process.pid ? worker->process.socket : -1;
}

void triage_worker_stop(struct triage_worker *worker, double timeout)
{
    worker_dismiss(&worker->process);
    worker_end(&worker->process, timeout);
    ARRAY_FREE(worker->inbox);
}
