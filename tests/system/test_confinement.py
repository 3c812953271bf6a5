"""Each promise of docs/confinement.md, for each user and each set of mechanisms."""

import contextlib
import fcntl
import itertools
import os
import re
import resource
import shutil
import signal
import tempfile
from pathlib import Path

from neighbours import EVERYTHING, USERS, Neighbours, as_user, processes_named
from support import BIN, PROGRAMS, Case

LACKS = ("", "namespaces", "landlock", "overlays", "overlays,landlock", "namespaces,landlock")

# It aborts if it meets what another run left, or cannot use its folder as a program may expect to.
LITTERER = r"""
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    assert(getc(fopen("settings", "r")) == 's');
    getc(fopen(argv[1], "r"));
    assert(mkdir("litter", 0700) == 0 && creat("litter/file", 0) >= 0);
    assert(mkdir("litter/locked", 0) == 0);
    write(open("settings", O_WRONLY), "x", 1);
    unlink("settings");
    unlink(argv[1]);
}
"""

DAEMON = r"""
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    int started[2];
    pipe2(started, 02000000);
    if (getchar() != EOF && fork() == 0 && setsid() && fork() == 0)
        execlp("sleep", argv[1], "60", NULL);
    close(started[1]);
    return read(started[0], started, 1);
}
"""

# It does not go through libc's fork, and stops by itself at 600.
SWARM = r"""
#include <pthread.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>
static void *idle(void *unused) { return (void *)(long)pause(); }
int main(void)
{
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    const int habit = getchar();
    for (int i = 0; i < 600; i++)
        if (habit == 't' ? pthread_create(&thread, &small, idle, NULL) : !syscall(SYS_fork))
            break;
    pause();
}
"""

WORLD = r"""
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    long drawn, read;
    getrandom(&drawn, sizeof drawn, 0);
    fread(&read, sizeof read, 1, fopen("/dev/urandom", "r"));
    fprintf(fopen(argv[1], "a"), "%ld %ld %d %ld %ld %p %p %p\n", time(NULL), clock(), getpid(),
            drawn, read, (void *)&drawn, malloc(1), (void *)main);
    return getchar() == 'x';
}
"""


class Confinement(Case):
    def setUp(self):
        super().setUp()
        self.dir.chmod(0o777)
        self.tool = shutil.copy(BIN / "pathsmith", self.dir)  # Where any user can reach it.
        self.write("test/stdin", "x")
        self.outs = itertools.count()

    def confined(self, *args, user=None, lacks="", expect=0, **options):
        return self.call(self.tool, *args, expect=expect, **as_user(user), **options,
                         env={**os.environ, "PATHSMITH_WITHOUT": lacks})

    def search(self, *args, **options):
        return self.confined("run", "-n", 4, "-j", 1, "-o", f"out{next(self.outs)}", *args,
                             **options)

    def neighbours(self, user=None):
        folder = Path(tempfile.mkdtemp(dir=self.dir))
        folder.chmod(0o755)
        return Neighbours(folder / "outside", user)

    def test_nothing_outside_changes(self):
        source = PROGRAMS / "unruly/trespasser.c"
        ours, plain = self.compile(source, "-w"), self.compile(source, "-w", cc="gcc")
        for user, lacks in itertools.product(USERS, LACKS):
            with self.subTest(user=user, lacks=lacks), self.neighbours(user) as outside:
                self.search("--stdin", 1, "--", ours, *outside.arguments, user=user, lacks=lacks)
                self.confined("replay", "test", "--", plain, *outside.arguments, user=user,
                              lacks=lacks)
                self.assertEqual(outside.changes(), set())

    def test_nothing_changes_outside_a_current_folder_that_is_allowed(self):
        plain = self.compile(PROGRAMS / "unruly/trespasser.c", "-w", cc="gcc")
        here = self.write("here/file", "").parent
        for user, lacks in itertools.product(USERS, LACKS):
            with self.subTest(user=user, lacks=lacks), self.neighbours(user) as outside:
                self.confined("replay", "../test", "--allow", ".", "--", plain, *outside.arguments,
                              user=user, lacks=lacks, cwd=here)
                self.assertEqual(outside.changes(), set())

    def test_the_options_open_what_they_name(self):
        plain = self.compile(PROGRAMS / "unruly/trespasser.c", "-w", cc="gcc")
        with self.neighbours() as outside:
            self.confined("replay", "test", "--unconfined", "--", plain, *outside.arguments)
            self.assertEqual(outside.changes(), EVERYTHING)
        for lacks in LACKS[:-1]:
            with self.subTest(lacks=lacks), self.neighbours() as outside:
                done = self.confined("replay", "test", "--allow", outside.folder / "written", "--",
                                     plain, *outside.arguments, lacks=lacks)
                self.assertEqual(outside.changes(),
                                 set() if "no file at all" in done.stderr else {"written"})

    def test_what_is_not_enforced_is_said_once(self):
        program = self.compile(DAEMON, "-w")
        done = self.search("--stdin", 1, "-j", 2, "--", program, self.dir, lacks=LACKS[-1])
        self.assertEqual(done.stderr.count("neither namespaces nor Landlock"), 1, done.stderr)

    def test_a_run_never_sees_the_files_of_another(self):
        program = self.compile(LITTERER, "-w")
        settings = self.write("settings", "s")
        settings.chmod(0o666)
        for user, lacks in itertools.product(USERS, LACKS[:-1]):
            with self.subTest(user=user, lacks=lacks):
                done = self.search("--file", 1, "--", program, "@@", user=user, lacks=lacks,
                                   expect=(0, 1))
                self.assertEqual(done.returncode, "no file at all" in done.stderr, done.stdout)
                self.assertEqual(settings.read_text(), "s")
                self.assertFalse((self.dir / "litter").exists())

    def test_children_die_with_the_run(self):
        program = self.compile(DAEMON, "-w")
        for user, lacks in itertools.product(USERS, LACKS[:2]):
            with self.subTest(user=user, lacks=lacks):
                self.search("--stdin", 1, "--", program, self.dir, user=user, lacks=lacks)
                self.confined("replay", "test", "--", program, self.dir, user=user, lacks=lacks)
                self.assertEqual(processes_named(self.dir), [])

    def test_a_swarm_of_processes_or_threads_is_ended(self):
        plain = self.compile(SWARM, "-pthread", cc="gcc")
        for habit, user, lacks in (("p", None, ""), ("t", None, ""), ("p", USERS[-1], LACKS[-1])):
            with self.subTest(habit=habit, user=user, lacks=lacks):
                self.write("test/stdin", habit)
                done = self.confined("replay", "test", "--timeout", "1m", "--", plain, user=user,
                                     lacks=lacks, expect=1)
                self.assertIn("test: memory", done.stderr)
                self.assertEqual(processes_named(plain), [])

    def test_shared_memory_is_bounded_too(self):
        plain = self.compile("""#include <sys/mman.h>
            #include <unistd.h>
            int main(void) {
                mmap(0, 600 << 20, PROT_READ, MAP_SHARED | MAP_ANON | MAP_POPULATE, -1, 0);
                pause();
            }""", cc="gcc")
        done = self.confined("replay", "test", "--memory", "16M", "--timeout", "1m", "--", plain,
                             expect=1)
        self.assertIn("test: memory", done.stderr)

    def test_an_abandoned_scratch_folder_is_removed(self):
        plain = self.compile("""#include <stdio.h>
            #include <stdlib.h>
            int main(void) { puts(getenv("PATHSMITH_VARIABLES")); }""", cc="gcc")
        root = Path(self.confined("replay", "test", "--", plain).stdout).parent
        with contextlib.ExitStack() as stack:
            abandoned, used = (Path(stack.enter_context(tempfile.TemporaryDirectory(
                prefix=root.name[:-6], dir=root.parent))) for _ in range(2))
            lock = os.open(used, os.O_RDONLY)
            stack.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_SH)
            for folder in (abandoned, used):
                os.utime(folder, (1, 1))
            self.confined("replay", "test", "--", plain)
            self.assertEqual([path.exists() for path in (root, abandoned, used)],
                             [False, False, True])

    def test_time_ids_chance_and_addresses_repeat(self):
        program, log = self.compile(WORLD), self.write("log", "")
        for mode in ([], ["--fork"]):
            self.search("--stdin", 1, "--allow", log, *mode, "--", program, log)
        lines = log.read_text().splitlines()
        self.assertGreater(len(lines), 8)
        self.assertLessEqual(len(set(lines)), 2, lines)  # Each body has a frame of its own.
        self.assertEqual(len({re.sub(r"0x7fff\w+", "", line) for line in lines}), 1, lines)

    def test_a_program_that_varies_is_reported_once(self):
        program = self.compile("""#include <stdio.h>
            int main(void) {
                int turns = 0;
                for (int i = __builtin_ia32_rdtsc() / 64 % 997; i > 0; i--)
                    turns++;
                return getchar() == 'x';
            }""")
        done = self.confined("compare", "--stdin", 1, "-n", 20, "--trials", 2, "-j", 2, "-s",
                             "dfs,cgs", "--", program)
        self.assertEqual((done.stdout + done.stderr).count("varies"), 1)
        self.assertTrue(self.report("show", "pathsmith-out")["varies"])

    def test_replay_bounds_output(self):
        plain = self.compile("""#include <stdio.h>
            int main(void) { for (int i = 0; i < 70; i++) printf("%1000000d", i); }""", cc="gcc")
        done = self.confined("replay", "test", "--timeout", "1m", "--", plain)
        self.assertLess(len(done.stdout), 70_000_000)
        self.assertIn("wrote too much", done.stderr)

    def test_what_a_careless_parent_leaves_changes_nothing(self):
        def meddle():
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            os.close(0)
            resource.setrlimit(resource.RLIMIT_NOFILE, (64, 1024))

        source = self.write("where.c", """#include <unistd.h>
            int main(void) { return getppid() == 0; /* As in a process namespace. */ }""")
        self.call(BIN / "pathsmith-cc", source, "-o", "where", preexec_fn=meddle)
        command = [self.tool, "replay", "test", "--", "./where"]
        self.assertEqual(self.call(*command, preexec_fn=meddle).stderr, self.call(*command).stderr)
        done = self.call("sh", "-c", 'ulimit -n 64; exec "$@"', "sh", *command, expect=2)
        self.assertIn("ulimit -n", done.stderr)
