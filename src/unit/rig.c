#include "unit/rig.h"

#include "base/clock.h"
#include "store/folder.h"

#include <math.h>

bool rig_open(struct rig *rig, const struct api *api, const struct command *command,
              struct error *err)
{
    *rig = (struct rig){api, {*command, *command}, .deadline = INFINITY, .err = err};
    rig->commands[RIG_QUICK].is_compared = rig->commands[RIG_CLEAN].is_compared = true;
    rig->commands[RIG_CLEAN].always_fork = true;
    struct target *probe = target_open(command, NULL, err);
    byte_array maps = {0};
    if (probe)
        target_maps(probe, &maps);
    bool ok = probe && program_load(&rig->program, &maps, err);
    target_close(probe);
    for (size_t i = 0; i < RIG_MANNERS; i++)
        ok = ok && (rig->targets[i] = target_open(&rig->commands[i], &rig->program.maps, err));
    ARRAY_FREE(maps);
    return ok;
}

void rig_close(struct rig *rig)
{
    for (size_t i = 0; i < RIG_MANNERS; i++)
        target_close(rig->targets[i]);
    if (rig->program.maps.items)
        program_free(&rig->program);
    ARRAY_FREE(rig->input);
    fast_batch_free(&rig->batch);
    script_free(&rig->script);
}

void rig_run(struct rig *rig, const byte_array *bytes, enum rig_manner manner)
{
    const struct command *command = &rig->commands[manner];
    struct fast_batch *batch = &rig->batch;
    input_clear(&rig->input, &command->layout);
    input_set(&rig->input, command->layout.sources, bytes->items, bytes->count);
    if (layout_failures(&command->layout))
        input_set_failures(&rig->input, &command->layout, &rig->failures);
    batch->inputs = &rig->input;
    batch->count = 1;
    rig->manner = manner;
    batch->limits = &command->limits;
    rig->is_broken = rig->is_broken || !target_run_batch(rig->targets[manner], batch, rig->err);
    rig->run = rig->is_broken ? (struct fast_run){.outcome = OUTCOME_REJECTED} : *batch->runs.items;
    const struct stream_part output = rig->run.written[0];
    script_read(&rig->script, rig->api,
                output.size ? batch->output.items + output.start : (const uint8_t *)"",
                output.size);
}

bool rig_has_time(const struct rig *rig)
{
    return !rig->is_broken && clock_now() < rig->deadline;
}

void sequence_encode(const struct unit_sequence *sequence, byte_array *bytes)
{
    ARRAY_RESERVE(*bytes, UNIT_MOST_BYTES);
    bytes->count = unit_sequence_write(sequence, bytes->items, UNIT_MOST_BYTES);
}

void sequences_add(sequence_array *sequences, const struct unit_sequence *calls)
{
    ARRAY_PUSH(*sequences, (struct sequence){0});
    sequence_encode(calls, &sequences->items[sequences->count - 1].bytes);
}

bool sequence_load(struct sequence *sequence, const char *folder)
{
    char *path = folder_join(folder, "stdin"), *failures = folder_join(folder, FAILURES_NAME);
    sequence->failures.count = 0;
    if (file_read_regular(failures, &sequence->bytes))
        failure_plan_read(&sequence->failures, sequence->bytes.items, sequence->bytes.count);
    const bool ok = file_read_regular(path, &sequence->bytes);
    free(failures);
    free(path);
    return ok;
}

void sequences_load(sequence_array *sequences, const char *folder)
{
    string_array names = {0};
    struct error absent;
    folder_list(folder, &names, &absent);
    ARRAY_EACH(name, names) {
        char *path = folder_join(folder, *name);
        struct sequence sequence = {0};
        if (sequence_load(&sequence, path) || file_read_regular(path, &sequence.bytes))
            ARRAY_PUSH(*sequences, sequence);
        else
            ARRAY_FREE(sequence.bytes);
        free(path);
    }
    strings_free(&names);
}

bool sequences_save(const sequence_array *sequences, const char *folder, struct error *err)
{
    bool ok = folder_make(folder, err);
    for (size_t i = 0; ok && i < sequences->count; i++) {
        char *path = memory_format("%s/%06zu", folder, i + 1);
        ok =
            file_write(path, sequences->items[i].bytes.items, sequences->items[i].bytes.count, err);
        free(path);
    }
    return ok;
}

void sequences_free(sequence_array *sequences)
{
    ARRAY_EACH(sequence, *sequences)
        ARRAY_FREE(sequence->bytes);
    ARRAY_FREE(*sequences);
}
