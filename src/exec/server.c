#include "exec/server.h"

#include "base/clock.h"
#include "exec/build.h"
#include "exec/environment.h"
#include "exec/executable.h"
#include "exec/launcher.h"
#include "exec/processes.h"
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

/* Counts the branches of whole maps, and drops what follows the last. */
static void count_branches(struct server *server)
{
    struct map_header header;
    size_t at = 0;
    server->branch_count = 0;
    for (; at + sizeof header <= server->maps.count; at += header.size) {
        memcpy(&header, server->maps.items + at, sizeof header);
        if (header.size < sizeof header || header.size > server->maps.count - at ||
            header.decision_count > (MAX_BRANCHES - 2 * HIDDEN_BRANCHES - server->branch_count) / 2)
            break;
        server->branch_count += 2 * header.decision_count;
    }
    server->maps.count = at;
}

static void gather_maps(struct server *server)
{
    const size_t size = MIN(server->channel->maps_size, MAX_MAPS_SIZE);
    if (!server->is_probe || size <= server->maps.count)
        return;
    ARRAY_ASSIGN(server->maps, server->channel->maps, size);
    count_branches(server);
    const struct crash_context *crash = &server->channel->crash;
    build_extend(server->command->build, crash->mappings,
                 MIN(crash->mappings_size, sizeof crash->mappings));
}

static void write_setup(struct server *server)
{
    const struct command *command = server->command;
    struct channel *channel = server->channel;
    channel->setup = (struct channel_setup){
        .version = CHANNEL_VERSION,
        .source_count = command->layout.count,
        .gathers_maps = server->is_probe,
        .has_tty = command->tty,
        .is_fast = server->speed == SPEED_FAST,
        .is_compared = command->is_compared,
        .checks_memory = !command->trusts_memory,
        .checks_leaks = !environment_asks_sanitizers("detect_leaks=0"),
        .may_return_null = environment_asks_sanitizers("allocator_may_return_null=1"),
        .memory_limit = command->is_launched ? executable_memory_limit(command_executable(command),
                                                                       command->limits.memory)
                                             : command->limits.memory,
    };
    memcpy(channel->setup.sources, command->layout.sources, sizeof channel->setup.sources);
    channel->sanitizer = SANITIZER_SUPPORTED;
    channel->maps_size = (uint32_t)server->maps.count;
    if (server->maps.count)
        memcpy(channel->maps, server->maps.items, server->maps.count);
}

static void stop(struct server *server)
{
    if (!server->supervisor.pid)
        return;
    server->past_cpu_seconds = server_cpu_seconds(server);
    supervisor_dismiss(&server->supervisor);
    close(server->requests[0]);
    close(server->requests[1]);
    close(server->replies);
}

/* A reply; or the limit that the run met first; or neither, if the server has gone. */
struct answer {
    bool is_given;
    struct reply reply;
    enum limit limit;
};

static struct answer await_answer(const struct server *server, double seconds)
{
    struct watchdog watchdog =
        watchdog_start(&server->supervisor, &server->sandbox.launch, seconds);
    struct pollfd replies = {server->replies, POLLIN, 0};
    struct answer answer = {0};
    while (!replies.revents && answer.limit == LIMIT_NONE)
        answer.limit = watchdog_poll(&watchdog, &replies, 1);
    answer.is_given = replies.revents &&
                      read(replies.fd, &answer.reply, sizeof answer.reply) == sizeof answer.reply;
    return answer;
}

static struct answer await_examination(const struct server *server, double seconds)
{
    struct channel *channel = server->channel;
    struct answer answer = await_answer(server, seconds / 2);
    if (answer.limit != LIMIT_TIME)
        return answer;
    const uint64_t steps = channel->tally.steps;
    answer = await_answer(server, seconds / 2 + capture_seconds);
    if (channel->crash.kind == CRASH_BUSY && channel->tally.steps == steps)
        channel->crash.kind = CRASH_STUCK;
    return answer;
}

static bool explain_silence(const struct server *server, struct error *err)
{
    const char *name = command_executable(server->command);
    int32_t status;
    if (supervisor_wait(&server->supervisor, 0.1, &status) &&
        (WIFSIGNALED(status) || WEXITSTATUS(status) == 127))
        return FAIL(err,
                    "%s did not start, or is not instrumented; see that it runs by itself, and "
                    "build it with CC=pathsmith-cc",
                    name);
    return FAIL(err, "%s is not instrumented; build it with CC=pathsmith-cc", name);
}

static bool check_sanitizer(const struct server *server, struct error *err)
{
    switch (server->channel->sanitizer) {
#define X(flag, name, symbol)                                                                  \
    case SANITIZER_##flag:                                                                     \
        return FAIL(err,                                                                       \
                    "%s was built with " name ", which cannot work under Pathsmith; build it " \
                    "without -fsanitize=" #flag ", or with -fsanitize=address,undefined",      \
                    command_executable(server->command));
        UNSUPPORTED_SANITIZERS(X)
#undef X
    default:
        return true;
    }
}

static bool greet(struct server *server, struct error *err)
{
    const struct answer answer =
        await_answer(server, MAX(startup_seconds, server->command->limits.seconds));
    if (!answer.is_given || answer.reply.kind != REPLY_READY)
        return check_sanitizer(server, err) && explain_silence(server, err);
    if (answer.reply.status != CHANNEL_VERSION)
        return FAIL(err, "%s was built by another version of Pathsmith; build it again",
                    command_executable(server->command));
    gather_maps(server);
    server->has_memory_sanitizer = server->channel->sanitizer == SANITIZER_MEMORY;
    if (server->speed == SPEED_FAST) /* The constructors of libraries have run. */
        memset(server->channel->counters, 0, server->branch_count * sizeof(uint32_t));
    return check_sanitizer(server, err);
}

static bool start(struct server *server, struct error *err)
{
    struct build *build = server->command->build;
    int replies[2];
    if (!build_check(build, err))
        return false;
    if (pipe2(server->requests, O_CLOEXEC) != 0 || pipe2(replies, O_CLOEXEC) != 0)
        return FAIL(err, "cannot make a pipe: %s", strerror(errno));
    server->replies = replies[0];
    write_setup(server);
    sandbox_hand_over(&server->sandbox, server->channel_fd, CHANNEL_FD);
    sandbox_hand_over(&server->sandbox, server->requests[0], REQUEST_FD);
    sandbox_hand_over(&server->sandbox, replies[1], REPLY_FD);
    const bool has_started = supervisor_start(&server->supervisor, &server->sandbox.launch, err);
    close(replies[1]);
    if (!has_started) {
        close(server->requests[0]);
        close(server->requests[1]);
        close(server->replies);
        return false;
    }
    bool ok = greet(server, err);
    if (ok)
        build_record(build, command_executable(server->command), server->supervisor.pid);
    ok = build_check(build, err) && ok;
    if (!ok)
        stop(server);
    return ok;
}

/* Sealed, so that the program cannot shrink it under us. Its descriptor stands at the end, where
 * nothing can be written. */
static bool open_channel(struct server *server, struct error *err)
{
    const int32_t fd = server->channel_fd =
        memfd_create("pathsmith-channel", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = MAP_FAILED;
    if (fd >= 0 && ftruncate(fd, sizeof(struct channel)) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0 && lseek(fd, 0, SEEK_END) > 0)
        memory = mmap(NULL, sizeof(struct channel), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        return FAIL(err, "cannot share memory with the program: %s", strerror(errno));
    server->channel = memory;
    return true;
}

struct server *server_open(const struct command *command, const byte_array *maps, enum speed speed,
                           struct error *err)
{
    struct server *server = memory_new(1, sizeof *server);
    *server = (struct server){command, speed, .channel_fd = -1, .is_probe = !maps};
    if (maps)
        ARRAY_ASSIGN(server->maps, maps->items, MIN(maps->count, MAX_MAPS_SIZE));
    count_branches(server);
    const bool keeps_output = command->is_compared && speed == SPEED_FAST && !command->tty;
    if (sandbox_open(&server->sandbox, command, true, err) &&
        (!keeps_output || capture_open(&server->capture, &server->sandbox, err)) &&
        (!command->is_launched || launcher_install(&server->sandbox, err)) &&
        open_channel(server, err) && start(server, err))
        return server;
    server_close(server);
    return NULL;
}

void server_close(struct server *server)
{
    if (!server)
        return;
    stop(server);
    capture_close(&server->capture);
    sandbox_close(&server->sandbox);
    if (server->channel)
        munmap(server->channel, sizeof *server->channel);
    if (server->channel_fd >= 0)
        close(server->channel_fd);
    ARRAY_FREE(server->maps);
    free(server);
}

bool server_prepare(struct server *server, const struct input *input, struct channel_order order,
                    struct error *err)
{
    if (!sandbox_prepare(&server->sandbox, input, err))
        return false;
    if (server->sandbox.scratch.needs_restart)
        stop(server);
    if (!server->supervisor.pid && !start(server, err))
        return false;
    server_give_order(server, order);
    return !server->command->is_launched ||
           launcher_brief(&server->sandbox, input, &server->channel->words, err);
}

/* The models of fast runs are told of no files, and so need not ask what they read. */
void server_give_order(struct server *server, struct channel_order order)
{
    struct channel *channel = server->channel;
    const struct layout *layout = &server->command->layout;
    LAYOUT_EACH(source, layout) {
        order.has_files |= server->speed == SPEED_TRACED && source->length_size;
        channel->files[source->index] = server->sandbox.scratch.files[source->index];
    }
    channel->order = order;
    channel->seal = CHANNEL_SEAL;
    channel->tally = (struct channel_tally){.seal = CHANNEL_SEAL, .node_count = 1};
}

void server_write_input(struct server *server, const struct input *input)
{
    const struct layout *layout = &server->command->layout;
    server->channel->tally.input_size = (uint32_t)image_size(input, layout);
    image_write(server->channel->input, input, layout);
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
static int32_t wait_status(const struct channel_tally *tally, const struct answer *answer)
{
    const uint32_t fault = tally->stop == STOP_VIOLATION ? SIGABRT : tally->fault_signal;
    if (fault && fault < NSIG)
        return W_EXITCODE(0, (int32_t)fault);
    return answer->is_given ? answer->reply.status : W_EXITCODE(0, SIGKILL);
}

static void judge(const struct server *server, const struct answer *answer, struct ending *ending)
{
    const struct channel_tally *tally = &server->channel->tally;
    const int32_t status = wait_status(tally, answer);
    ending->status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    ending->limit = limit_met(tally, answer);
    if (ending->limit != LIMIT_NONE)
        ending->outcome = outcome_of_limit(ending->limit);
    else if (tally->stop == STOP_LEAK && server->channel->order.suspected)
        ending->outcome = OUTCOME_LEAK;
    else if (tally->stop == STOP_REJECTED && !WIFSIGNALED(status))
        ending->outcome = OUTCOME_REJECTED;
    else
        ending->outcome = WIFSIGNALED(status) ? OUTCOME_CRASH : OUTCOME_EXIT;
}

struct ending server_request(struct server *server, enum request request, double seconds)
{
    file_write_all(server->requests[1], &(uint8_t){(uint8_t)request}, 1);
    const double began = clock_now();
    struct answer answer =
        (server->channel->order.is_examined ? await_examination : await_answer)(server, seconds);
    const enum reply_kind kind = answer.is_given ? answer.reply.kind : REPLY_LEFT_ORPHANS;
    const bool has_declined = kind == REPLY_DECLINED || kind == REPLY_UNFIT;
    struct ending ending = {
        .is_done = answer.is_given ? !has_declined : answer.limit != LIMIT_NONE,
        .is_unfit = kind == REPLY_UNFIT,
        .seconds = clock_now() - began,
    };
    if (!scratch_inspect(&server->sandbox.scratch) && answer.limit <= LIMIT_TIME)
        answer.limit = LIMIT_DISK;
    const bool is_spoilt = trace_reader_discard_if_corrupt(server->channel, server->branch_count);
    ending.is_paused =
        (kind == REPLY_PAUSED || kind == REPLY_MUTATE) && !is_spoilt && !answer.limit;
    ending.wants_edit = ending.is_paused && kind == REPLY_MUTATE;
    if (is_spoilt || (!has_declined && kind != REPLY_ENDED && !ending.is_paused))
        stop(server);
    if (!is_spoilt)
        gather_maps(server);
    judge(server, &answer, &ending);
    return ending;
}

double server_cpu_seconds(const struct server *server)
{
    return server->past_cpu_seconds +
           (server->supervisor.pid ? processes_cpu_seconds(server->supervisor.pid) : 0);
}
