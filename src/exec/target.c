#include "exec/target.h"

#include "base/clock.h"
#include "exec/adaptive_limits.h"
#include "exec/build.h"
#include "exec/mode.h"
#include "exec/processes.h"
#include "exec/sandbox.h"
#include "exec/trace_reader.h"
#include "exec/watchdog.h"
#include "input/image.h"
#include "protocol/branch_map.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const double startup_seconds = 5;
static const double capture_seconds = 0.25; /* For a run that is out of time to say where it is. */

struct target {
    const struct command *command;
    struct sandbox sandbox;
    struct supervisor supervisor;
    struct channel *channel;
    int32_t channel_fd;
    /* While the server runs. We keep its end of the requests open too, so writing raises no
     * SIGPIPE. */
    int32_t requests[2], replies;
    byte_array maps;
    uint32_t branch_count;
    bool is_probe, checks_completeness;
    struct mode mode;
    struct doubts doubts;
    struct adaptive_limits adaptive;
    double latest_seconds;   /* What the latest run took. */
    struct trace checked;    /* Room for a run that is being checked against another. */
    double past_cpu_seconds; /* Of the servers that have ended. */
};

/* What one run is given. */
struct order {
    const struct input *input;
    const int64_t *numbers;
    size_t number_count;
    uint64_t random_seed;
    struct limits limits;
    const struct examination *examination; /* NULL for an ordinary run. */
};

/* Counts the branches of whole maps, and drops what follows the last. */
static void count_branches(struct target *target)
{
    struct map_header header;
    size_t at = 0;
    target->branch_count = 0;
    for (; at + sizeof header <= target->maps.count; at += header.size) {
        memcpy(&header, target->maps.items + at, sizeof header);
        if (header.size < sizeof header || header.size > target->maps.count - at ||
            header.decision_count > (MAX_BRANCHES - 2 * HIDDEN_BRANCHES - target->branch_count) / 2)
            break;
        target->branch_count += 2 * header.decision_count;
    }
    target->maps.count = at;
}

static void gather_maps(struct target *target)
{
    const size_t size = MIN(target->channel->maps_size, MAX_MAPS_SIZE);
    if (!target->is_probe || size <= target->maps.count)
        return;
    ARRAY_ASSIGN(target->maps, target->channel->maps, size);
    count_branches(target);
    const struct crash_context *crash = &target->channel->crash;
    build_extend(target->command->build, crash->mappings,
                 MIN(crash->mappings_size, sizeof crash->mappings));
}

static void write_setup(struct target *target)
{
    const struct command *command = target->command;
    struct channel *channel = target->channel;
    channel->setup = (struct channel_setup){
        .source_count = command->layout.count,
        .gathers_maps = target->is_probe,
        .has_tty = command->tty,
        .memory_limit = command->limits.memory,
    };
    memcpy(channel->setup.sources, command->layout.sources, sizeof channel->setup.sources);
    channel->sanitizer = SANITIZER_SUPPORTED;
    channel->maps_size = (uint32_t)target->maps.count;
    if (target->maps.count)
        memcpy(channel->maps, target->maps.items, target->maps.count);
}

static void stop_server(struct target *target)
{
    if (!target->supervisor.pid)
        return;
    target->past_cpu_seconds = target_cpu_seconds(target);
    supervisor_dismiss(&target->supervisor);
    close(target->requests[0]);
    close(target->requests[1]);
    close(target->replies);
}

/* A reply; or the limit that the run met first; or neither, if the server has gone. */
struct answer {
    bool is_given;
    struct reply reply;
    enum limit limit;
};

static struct answer await_answer(const struct target *target, double seconds)
{
    struct watchdog watchdog =
        watchdog_start(&target->supervisor, &target->sandbox.launch, seconds);
    struct pollfd replies = {target->replies, POLLIN, 0};
    struct answer answer = {0};
    while (!replies.revents && answer.limit == LIMIT_NONE)
        answer.limit = watchdog_poll(&watchdog, &replies, 1);
    answer.is_given = replies.revents &&
                      read(replies.fd, &answer.reply, sizeof answer.reply) == sizeof answer.reply;
    return answer;
}

static struct answer await_examination(const struct target *target, double seconds)
{
    struct channel *channel = target->channel;
    struct answer answer = await_answer(target, seconds / 2);
    if (answer.limit != LIMIT_TIME)
        return answer;
    const uint64_t steps = channel->tally.steps;
    answer = await_answer(target, seconds / 2 + capture_seconds);
    if (channel->crash.kind == CRASH_BUSY && channel->tally.steps == steps)
        channel->crash.kind = CRASH_STUCK;
    return answer;
}

static bool explain_silence(const struct target *target, struct error *err)
{
    const char *name = target->command->argv[0];
    int32_t status;
    if (supervisor_wait(&target->supervisor, 0.1, &status) &&
        (WIFSIGNALED(status) || WEXITSTATUS(status) == 127))
        return FAIL(err,
                    "%s did not start, or is not instrumented; see that it runs by itself, and "
                    "build it with CC=pathsmith-cc",
                    name);
    return FAIL(err, "%s is not instrumented; build it with CC=pathsmith-cc", name);
}

static bool check_sanitizer(const struct target *target, struct error *err)
{
    switch (target->channel->sanitizer) {
#define X(flag, name, symbol)                                                                  \
    case SANITIZER_##flag:                                                                     \
        return FAIL(err,                                                                       \
                    "%s was built with " name ", which cannot work under Pathsmith; build it " \
                    "without -fsanitize=" #flag ", or with -fsanitize=address,undefined",      \
                    target->command->argv[0]);
        UNSUPPORTED_SANITIZERS(X)
#undef X
    default:
        return true;
    }
}

static bool greet_server(struct target *target, struct error *err)
{
    const struct answer answer =
        await_answer(target, MAX(startup_seconds, target->command->limits.seconds));
    if (!answer.is_given || answer.reply.kind != REPLY_READY)
        return check_sanitizer(target, err) && explain_silence(target, err);
    if (answer.reply.status != CHANNEL_VERSION)
        return FAIL(err, "%s was built by another version of Pathsmith; build it again",
                    target->command->argv[0]);
    gather_maps(target);
    return check_sanitizer(target, err);
}

static bool start_server(struct target *target, struct error *err)
{
    struct build *build = target->command->build;
    int replies[2];
    if (!build_check(build, err))
        return false;
    if (pipe2(target->requests, O_CLOEXEC) != 0 || pipe2(replies, O_CLOEXEC) != 0)
        return FAIL(err, "cannot make a pipe: %s", strerror(errno));
    target->replies = replies[0];
    write_setup(target);
    sandbox_hand_over(&target->sandbox, target->channel_fd, CHANNEL_FD);
    sandbox_hand_over(&target->sandbox, target->requests[0], REQUEST_FD);
    sandbox_hand_over(&target->sandbox, replies[1], REPLY_FD);
    const bool has_started = supervisor_start(&target->supervisor, &target->sandbox.launch, err);
    close(replies[1]);
    if (!has_started) {
        close(target->requests[0]);
        close(target->requests[1]);
        close(target->replies);
        return false;
    }
    bool ok = greet_server(target, err);
    if (ok)
        build_record(build, target->command->argv[0], target->supervisor.pid);
    ok = build_check(build, err) && ok;
    if (!ok)
        stop_server(target);
    return ok;
}

/* Sealed, so that the program cannot shrink it under us. */
static bool open_channel(struct target *target, struct error *err)
{
    const int32_t fd = target->channel_fd =
        memfd_create("pathsmith-channel", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = MAP_FAILED;
    if (fd >= 0 && ftruncate(fd, sizeof(struct channel)) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
        memory = mmap(NULL, sizeof(struct channel), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        return FAIL(err, "cannot share memory with the program: %s", strerror(errno));
    target->channel = memory;
    return true;
}

struct target *target_open(const struct command *command, const byte_array *maps, struct error *err)
{
    struct target *target = memory_new(1, sizeof *target);
    *target = (struct target){.command = command,
                              .channel_fd = -1,
                              .is_probe = !maps,
                              .mode = {.is_off = command->always_fork || !maps}};
    if (maps)
        ARRAY_ASSIGN(target->maps, maps->items, MIN(maps->count, MAX_MAPS_SIZE));
    count_branches(target);
    if (sandbox_open(&target->sandbox, command, NULL, err) && open_channel(target, err) &&
        start_server(target, err))
        return target;
    target_close(target);
    return NULL;
}

void target_close(struct target *target)
{
    if (!target)
        return;
    stop_server(target);
    sandbox_close(&target->sandbox);
    if (target->channel)
        munmap(target->channel, sizeof *target->channel);
    if (target->channel_fd >= 0)
        close(target->channel_fd);
    ARRAY_FREE(target->maps);
    adaptive_limits_free(&target->adaptive);
    trace_free(&target->checked);
    free(target);
}

void target_maps(const struct target *target, byte_array *maps)
{
    ARRAY_ASSIGN(*maps, target->maps.items, target->maps.count);
}

static void order_examination(struct channel *channel, const struct examination *examination)
{
    channel->order.is_examined = true;
    channel->order.notes_refusals = examination->notes_refusals;
    channel->order.garbage = examination->garbage;
    channel->order.time_limit = (uint64_t)(examination->limits.seconds * 1e9);
    channel->order.memory_limit = examination->limits.memory;
    memset(&channel->crash, 0, offsetof(struct crash_context, report));
}

static void write_order(struct target *target, const struct order *order)
{
    const struct layout *layout = &target->command->layout;
    struct channel *channel = target->channel;
    channel->order = (struct channel_order){
        .random_seed = order->random_seed,
        .branch_limit = order->limits.branches,
        .number_count = (uint32_t)order->number_count,
        .checks_completeness = target->checks_completeness,
    };
    memcpy(channel->order.files, target->sandbox.scratch.files, sizeof channel->order.files);
    if (order->examination)
        order_examination(channel, order->examination);
    channel->seal = CHANNEL_SEAL;
    channel->tally =
        (struct channel_tally){.seal = CHANNEL_SEAL,
                               .input_size = (uint32_t)image_size(order->input, layout),
                               .node_count = 1};
    image_write(channel->input, order->input, layout);
    if (order->number_count)
        memcpy(channel->numbers, order->numbers, order->number_count * sizeof *order->numbers);
}

static enum limit limit_met(const struct channel_tally *tally, const struct answer *answer)
{
    if (tally->stop == STOP_FORK_LIMIT)
        return LIMIT_PROCESSES;
    if (tally->out_of_memory)
        return LIMIT_MEMORY;
    if (tally->stop == STOP_BRANCH_LIMIT)
        return LIMIT_BRANCHES;
    return tally->stop == STOP_TIME_LIMIT && !answer->limit ? LIMIT_TIME : answer->limit;
}

/* A fault counts, whatever its handler did next. A run that takes its server down has crashed. */
static int32_t ending(const struct channel_tally *tally, const struct answer *answer)
{
    const uint32_t fault = tally->fault_signal;
    if (fault && fault < NSIG)
        return W_EXITCODE(0, (int32_t)fault);
    return answer->is_given ? answer->reply.status : W_EXITCODE(0, SIGKILL);
}

static void judge(const struct channel_tally *tally, const struct answer *answer,
                  struct trace *trace)
{
    const int32_t status = ending(tally, answer);
    trace->status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    trace->limit = limit_met(tally, answer);
    if (trace->limit != LIMIT_NONE)
        trace->outcome = outcome_of_limit(trace->limit);
    else if (tally->stop == STOP_REJECTED && !WIFSIGNALED(status))
        trace->outcome = OUTCOME_REJECTED;
    else
        trace->outcome = WIFSIGNALED(status) ? OUTCOME_CRASH : OUTCOME_EXIT;
}

/* `is_done` is false if the program declined, or its server had gone; `trace` is filled even so. */
static bool attempt(struct target *target, const struct order *order, enum request request,
                    struct trace *trace, bool *is_done, struct error *err)
{
    if (!sandbox_prepare(&target->sandbox, order->input, err))
        return false;
    if (target->sandbox.scratch.needs_restart)
        stop_server(target);
    if (!target->supervisor.pid && !start_server(target, err))
        return false;
    write_order(target, order);
    file_write_all(target->requests[1], &(uint8_t){(uint8_t)request}, 1);
    const double began = clock_now();
    struct answer answer =
        (order->examination ? await_examination : await_answer)(target, order->limits.seconds);
    target->latest_seconds = clock_now() - began;
    const enum reply_kind kind = answer.is_given ? answer.reply.kind : REPLY_LEFT_ORPHANS;
    const bool has_declined = kind == REPLY_DECLINED || kind == REPLY_UNFIT;
    *is_done = answer.is_given ? !has_declined : answer.limit != LIMIT_NONE;
    target->mode.is_off |= kind == REPLY_UNFIT;
    if (!scratch_inspect(&target->sandbox.scratch) && answer.limit <= LIMIT_TIME)
        answer.limit = LIMIT_DISK;
    const bool is_spoilt = trace_reader_discard_if_corrupt(target->channel, target->branch_count);
    if (is_spoilt || (!has_declined && kind != REPLY_ENDED))
        stop_server(target);
    if (!is_spoilt)
        gather_maps(target);
    judge(&target->channel->tally, &answer, trace);
    input_copy(&trace->input, order->input);
    if (order->number_count) /* The numbers have replaced the variables' bytes. */
        input_set(&trace->input, layout_variables(&target->command->layout), NULL, 0);
    trace_reader_read(target->channel, &target->command->layout, target->branch_count, trace);
    return true;
}

/* A persistent child answers the first request for a fork by leaving. A server that goes twice was
 * taken down by the run. */
static bool run_forked(struct target *target, const struct order *order, struct trace *trace,
                       struct error *err)
{
    bool is_done = false;
    return attempt(target, order, REQUEST_FORK, trace, &is_done, err) &&
           (is_done || attempt(target, order, REQUEST_FORK, trace, &is_done, err));
}

/* Runs the order again, forked. If that differs, more forks tell whether the program varies or the
 * snapshot was at fault. A run that met the clock shows neither. */
static bool check(struct target *target, const struct order *order, enum request first,
                  struct trace *trace, struct error *err)
{
    enum { MOST_REPEATS = 6 };
    for (uint32_t repeat = 0; repeat < MOST_REPEATS; repeat++) {
        trace_copy(&target->checked, trace);
        if (!run_forked(target, order, trace, err))
            return false;
        const bool agrees = trace_agrees(&target->checked, trace);
        if (trace->limit == LIMIT_TIME || (agrees && repeat == 0))
            return true;
        target->mode.is_off = true;
        target->doubts.varies = !agrees && (repeat > 0 || first == REQUEST_FORK);
        if (target->doubts.varies)
            return true;
    }
    target->doubts.needs_forks = true;
    return true;
}

static bool run(struct target *target, const struct order *order, struct trace *trace,
                struct error *err)
{
    enum request request = mode_next(&target->mode);
    bool is_done = false;
    if (request == REQUEST_SNAPSHOT && !attempt(target, order, request, trace, &is_done, err))
        return false;
    if (request == REQUEST_SNAPSHOT && !is_done) {
        mode_declined(&target->mode);
        request = REQUEST_FORK;
    }
    if (!is_done && !run_forked(target, order, trace, err))
        return false;
    const bool is_checked = !outcome_is_finding(trace->outcome) && !target->is_probe &&
                            !target->doubts.varies && mode_succeeded(&target->mode, request);
    return !is_checked || check(target, order, request, trace, err);
}

bool target_run(struct target *target, const struct input *input, uint64_t random_seed,
                struct trace *trace, struct error *err)
{
    const struct limits full = target->command->limits;
    struct order order = {.input = input,
                          .random_seed = random_seed,
                          .limits = adaptive_limits_first(&target->adaptive, full)};
    if (!run(target, &order, trace, err))
        return false;
    const uint32_t first_branch = trace->last_branch;
    if (adaptive_limits_need_retry(&target->adaptive, trace, order.limits, full)) {
        order.limits = full;
        if (!run(target, &order, trace, err))
            return false;
    }
    if (trace->outcome == OUTCOME_EXIT)
        adaptive_limits_note_end(&target->adaptive,
                                 MIN(target->channel->tally.steps, full.branches),
                                 target->latest_seconds);
    else if (trace->limit == LIMIT_TIME ||
             (trace->limit != LIMIT_NONE && order.limits.branches == full.branches))
        adaptive_limits_note_runaway(&target->adaptive, trace, first_branch);
    return true;
}

void target_check_completeness(struct target *target, bool is_on)
{
    target->checks_completeness = is_on;
}

void target_forget(struct target *target)
{
    adaptive_limits_forget(&target->adaptive);
}

bool target_run_numbers(struct target *target, const struct input *input, const int64_t *numbers,
                        size_t count, uint64_t random_seed, struct trace *trace, struct error *err)
{
    if (count > MAX_NUMBERS)
        return FAIL(err, "a list of inputs holds at most %d numbers; shorten it", MAX_NUMBERS);
    return run(target,
               &(struct order){input, numbers, count, random_seed, target->command->limits, NULL},
               trace, err);
}

const struct crash_context *target_examine(struct target *target, const struct input *input,
                                           const struct examination *examination,
                                           struct trace *trace, struct error *err)
{
    const struct order order = {
        .input = input, .limits = examination->limits, .examination = examination};
    /* The crash context's symbols will be read from the program's files. */
    const bool ok =
        run_forked(target, &order, trace, err) && build_check(target->command->build, err);
    return ok ? &target->channel->crash : NULL;
}

uint64_t target_snapshot_runs(const struct target *target)
{
    return target->mode.runs[REQUEST_SNAPSHOT];
}

const struct mark *target_marks(const struct target *target, size_t *count)
{
    const uint32_t marked = target->channel->tally.variable_count;
    *count = MIN(marked, MAX_NUMBERS);
    return target->channel->marks;
}

struct doubts target_doubts(const struct target *target)
{
    return target->doubts;
}

double target_cpu_seconds(const struct target *target)
{
    return target->past_cpu_seconds +
           (target->supervisor.pid ? processes_cpu_seconds(target->supervisor.pid) : 0);
}
