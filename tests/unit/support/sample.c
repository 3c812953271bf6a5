#include "sample.h"

#include "exec/target.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void compile(const char *source, const char *output)
{
    const char *const compiler = BIN_DIR "/pathsmith-cc";
    const char *const argv[] = {compiler, source, "-o", output, NULL};
    pid_t child;
    int status = -1;
    assert_int_equal(posix_spawn(&child, argv[0], NULL, NULL, (char *const *)argv, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

void sample_build(struct sample *sample, const char *source)
{
    *sample = (struct sample){.folder = "/tmp/pathsmith-test-XXXXXX"};
    assert_non_null(mkdtemp(sample->folder));
    sample->argv[0] = memory_format("%s/program", sample->folder);
    compile(source, sample->argv[0]);

    struct command *command = &sample->subject.command;
    *command = (struct command){.argv = sample->argv, .limits = DEFAULT_LIMITS};
    layout_init(&command->layout);
    assert_true(layout_add(&command->layout, SOURCE_STDIN, NULL, 32, &sample->err));
    struct target *probe = target_open(command, NULL, &sample->err);
    assert_non_null(probe);
    byte_array maps = {0};
    target_maps(probe, &maps);
    target_close(probe);
    assert_true(program_load(&sample->subject.program, &maps, &sample->err));
    ARRAY_FREE(maps);
}

void sample_free(struct sample *sample)
{
    program_free(&sample->subject.program);
    assert_true(file_remove_tree(AT_FDCWD, sample->folder));
    free((char *)sample->argv[0]);
}
