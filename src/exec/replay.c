#include "exec/replay.h"

#include "exec/debugger.h"
#include "exec/executable.h"
#include "exec/relay.h"
#include "exec/sandbox.h"
#include "exec/watchdog.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct replay_process {
    struct sandbox sandbox;
    struct supervisor supervisor;
    struct relay out, errors; /* `out` is not open if that stream is discarded or shares a pipe. */
};

static struct replay_result result_of(int32_t status)
{
    return WIFSIGNALED(status)
               ? (struct replay_result){OUTCOME_CRASH, .status = WTERMSIG(status)}
               : (struct replay_result){OUTCOME_EXIT, .status = WEXITSTATUS(status)};
}

static bool follow(struct replay_process *run, struct replay_result *result, struct error *err)
{
    const struct launch *launch = &run->sandbox.launch;
    struct watchdog watchdog =
        watchdog_start(&run->supervisor, launch, launch->command->limits.seconds);
    enum limit limit = LIMIT_NONE;
    int32_t status;
    while (limit == LIMIT_NONE && !supervisor_wait(&run->supervisor, 0, &status)) {
        struct pollfd watched[] = {{run->supervisor.socket, POLLIN, 0},
                                   {run->out.from, POLLIN, 0},
                                   {run->errors.from, POLLIN, 0}};
        limit = watchdog_poll(&watchdog, watched, LENGTH(watched));
        if (limit == LIMIT_NONE && !(watched[0].revents | watched[1].revents | watched[2].revents))
            return FAIL(err, "interrupted");
        relay_carry(&run->out);
        relay_carry(&run->errors);
    }
    if (limit == LIMIT_NONE && !scratch_inspect(&run->sandbox.scratch))
        limit = LIMIT_DISK;
    *result =
        limit ? (struct replay_result){.outcome = outcome_of_limit(limit)} : result_of(status);
    return true;
}

static bool debug(struct replay_process *run, struct error *err)
{
    enum { PAUSE_MILLISECONDS = 20 };
    pid_t debugger;
    if (!debugger_start(run->supervisor.program, &debugger, err))
        return false;
    while (waitpid(debugger, NULL, WNOHANG) == 0) {
        struct pollfd watched[] = {{run->out.from, POLLIN, 0}, {run->errors.from, POLLIN, 0}};
        poll(watched, LENGTH(watched), PAUSE_MILLISECONDS);
        relay_carry(&run->out);
        relay_carry(&run->errors);
    }
    return true;
}

static bool is_same_file(int32_t a, int32_t b)
{
    struct stat one, other;
    return fstat(a, &one) == 0 && fstat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

/* Two streams that go to one place share a pipe, and so keep their order. */
static bool connect_output(struct replay_process *run, struct replay_setting setting,
                           struct error *err)
{
    const bool is_shared = is_same_file(setting.out, setting.errors);
    const bool has_own = setting.out >= 0 && !is_shared;
    if (!relay_open(&run->errors, setting.errors, err) ||
        (has_own && !relay_open(&run->out, setting.out, err)))
        return false;
    if (setting.out >= 0)
        sandbox_hand_over(&run->sandbox, (has_own ? run->out : run->errors).inlet, STDOUT_FILENO);
    sandbox_hand_over(&run->sandbox, run->errors.inlet, STDERR_FILENO);
    return true;
}

static bool set_sandbox(struct sandbox *sandbox, const struct command *command,
                        const struct input *input, enum speed speed, struct error *err)
{
    const bool ok = sandbox_open(sandbox, command, false, err) &&
                    sandbox_prepare(sandbox, input, err) &&
                    sandbox_spell_out(sandbox, input, speed, err);
    sandbox->launch.environment = sandbox->environment.items;
    sandbox->launch.argv = sandbox->argv.items;
    sandbox->launch.memory_limit =
        executable_memory_limit(command_executable(command), command->limits.memory);
    return ok;
}

/* Nobody reads a terminal, so what the loader said there takes a run without one. */
static bool check_start(const struct command *command, const struct input *input, int32_t status,
                        char *errors, struct error *err)
{
    if (command->tty && (status == CANNOT_EXECUTE || status == PROCESS_CANNOT_RUN)) {
        struct command plain = *command;
        plain.tty = false;
        return replay_run(&plain, input, (struct replay_setting){.out = -1, .errors = -1},
                          &(struct replay_result){0}, err);
    }
    errors[strcspn(errors, "\n")] = 0;
    return !executable_never_started(command, status, errors) ||
           FAIL(err,
                "%s did not start (%s); see that it runs by itself, and set LD_LIBRARY_PATH if it "
                "needs that",
                command_executable(command), errors);
}

bool replay_run(const struct command *command, const struct input *input,
                struct replay_setting setting, struct replay_result *result, struct error *err)
{
    struct replay_process run = {.out.from = -1, .errors.from = -1};
    *result = (struct replay_result){0};
    bool ok = set_sandbox(&run.sandbox, command, input, setting.speed, err) &&
              (command->tty || connect_output(&run, setting, err));
    run.sandbox.launch.awaits_debugger = setting.under_gdb;
    ok = ok && supervisor_start(&run.supervisor, &run.sandbox.launch, err) &&
         (setting.under_gdb ? debug(&run, err) : follow(&run, result, err));
    supervisor_dismiss(&run.supervisor);
    relay_close(&run.out);
    relay_close(&run.errors);
    result->is_output_cut =
        setting.errors >= 0 && MAX(run.out.total, run.errors.total) > MAX_RELAYED;
    sandbox_close(&run.sandbox);
    if (result->outcome == OUTCOME_CRASH && run.errors.has_leak_report)
        result->outcome = OUTCOME_LEAK;
    return ok && (result->outcome != OUTCOME_EXIT ||
                  check_start(command, input, result->status, run.errors.start, err));
}
