/* Questions and answers are messages whose body ends with an input. The examiner reads what the
 * program left behind with libdw, so it is as well that its death costs only one answer. */
#include "pool/examiner.h"

#include "pool/channel.h"
#include "pool/message.h"

struct docket {
    struct diagnosis diagnosis;
    enum effort effort;
    uint32_t input_size;
    uint8_t input[];
};

static void send_docket(int channel, enum message_kind kind, const struct diagnosis *diagnosis,
                        enum effort effort, const struct input *input)
{
    byte_array bytes = {0};
    struct docket *docket = message_add(&bytes, kind, sizeof *docket + input->count);
    if (diagnosis)
        docket->diagnosis = *diagnosis;
    docket->effort = effort;
    docket->input_size = (uint32_t)input->count;
    if (input->count)
        memcpy(docket->input, input->items, input->count);
    channel_send(channel, &bytes);
    ARRAY_FREE(bytes);
}

static void take_input(struct input *input, const struct message *message)
{
    const struct docket *docket = (const void *)message->body;
    ARRAY_ASSIGN(*input, docket->input, docket->input_size);
}

static bool answer(struct triage *triage, const struct message *question, struct input *input,
                   struct diagnosis *diagnosis)
{
    struct error ignored; /* The trials meet the same trouble, and say so. */
    const struct docket *docket = (const void *)question->body;
    if (question->kind == MESSAGE_MINIMISE)
        return triage_minimise(triage, input, diagnosis, docket->effort, &ignored);
    take_input(input, question);
    return triage_examine(triage, input, diagnosis, &ignored);
}

static void serve(const struct subject *subject)
{
    struct error ignored;
    struct triage *triage = triage_open(&subject->command, &subject->program, &ignored);
    if (!triage)
        return;
    byte_array mail = {0};
    struct input input = {0};
    struct diagnosis diagnosis = {0};
    for (const struct message *question;
         (question = worker_await(&mail)) && answer(triage, question, &input, &diagnosis);
         channel_consume(&mail, question->size))
        send_docket(WORKER_CHANNEL, MESSAGE_DIAGNOSIS, &diagnosis, EFFORT_FIRST, &input);
    triage_close(triage);
    ARRAY_FREE(mail);
    ARRAY_FREE(input);
}

void examiner_examine(struct examiner *examiner, const struct input *input)
{
    struct error ignored; /* The next examiner_hear tells. */
    if (examiner->worker.pid || worker_start(&examiner->worker, serve, examiner->subject, &ignored))
        send_docket(examiner->worker.channel, MESSAGE_EXAMINE, NULL, EFFORT_FIRST, input);
}

void examiner_minimise(struct examiner *examiner, enum effort effort)
{
    send_docket(examiner->worker.channel, MESSAGE_MINIMISE, NULL, effort, &(struct input){0});
}

enum examiner_answer examiner_hear(struct examiner *examiner, struct input *input,
                                   struct diagnosis *diagnosis)
{
    if (!examiner->worker.pid ||
        !channel_receive(examiner->worker.channel, &examiner->mail, false)) {
        examiner_stop(examiner, 0);
        return EXAMINER_FAILED;
    }
    const struct message *message = message_at(&examiner->mail, 0);
    if (!message)
        return EXAMINER_BUSY;
    const struct docket *docket = (const void *)message->body;
    take_input(input, message);
    *diagnosis = docket->diagnosis;
    examiner->mail.count = 0;
    return EXAMINER_DONE;
}

int examiner_descriptor(const struct examiner *examiner)
{
    return examiner->worker.pid ? examiner->worker.channel : -1;
}

void examiner_stop(struct examiner *examiner, double patience)
{
    worker_dismiss(&examiner->worker);
    worker_end(&examiner->worker, patience);
    ARRAY_FREE(examiner->mail);
}
