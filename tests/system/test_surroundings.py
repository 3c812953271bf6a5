"""What the program finds around it: files that it may change, variables, stack and memory."""

import json
import os
import shutil
import signal
from pathlib import Path

from campaigns import CampaignCase
from neighbours import USERS, as_user
from support import BIN, PROGRAMS

OUT = "pathsmith-out"

DEEP = r"""
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>
static long descend(long depth, long a, long b)
{
    if (depth == 0)
        return 0;
    return (a ^ b) + descend(depth - 1, b, a) * (a - b) + (a | depth) * (b & depth);
}
static void *work(void *depth)
{
    descend((long)depth, 1, 2);
    return NULL;
}
static int work_c11(void *depth) { return work(depth) != NULL; }
int main(void)
{
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 20);
    const int way = getchar();
    if (way == 'm')
        work((void *)DEPTH);
    if (way == 't' && !pthread_create(&thread, NULL, work, (void *)DEPTH))
        pthread_join(thread, NULL);
    if (way == 's' && !pthread_create(&thread, &small, work, (void *)(DEPTH / 8)))
        pthread_join(thread, NULL);
    if (way == 'c' && thrd_create(&thread, work_c11, (void *)DEPTH) == thrd_success)
        thrd_join(thread, NULL);
    if (way == 'r')
        work((void *)-1);
    return 7;
}
"""


class Surroundings(CampaignCase):
    def search(self, *args, expect=(0, 1), **variables):
        done = self.pathsmith("run", "--json", "--seed", 1, "-n", 60, "-j", 1, *args, expect=expect,
                              env={**os.environ, **variables})
        return json.loads(done.stdout)

    def statuses(self, *command, path=OUT):
        runs = self.report("replay", path, *command)["runs"]
        return {(self.dir / run["test"] / "stdin").read_bytes(): run["signal"] or run["status"]
                for run in runs}


class Files(Surroundings):
    def furnish(self, user):
        here = self.dir / f"here-{user}"
        for name in ("result.txt", "sub/deep/kept"):
            self.write(here / name, "old").chmod(0o644)
        (here / "empty").mkdir()
        for path in [here, *here.rglob("*")]:
            os.chown(path, user or -1, user or -1)
            os.utime(path, (1000, 1000))
        (here / "sub").chmod(0o755)
        return here

    def test_changes_succeed_privately_and_are_undone(self):
        self.dir.chmod(0o777)
        tool, name = shutil.copy(BIN / "pathsmith", self.dir), self.dir.name + "-scribble"
        source = PROGRAMS / "unruly/scribbler.c"
        ours, plain = self.compile(source), self.compile(source, cc="gcc")
        for number, habit in enumerate("abcdefghijkl"):
            self.write(f"seeds/{number:02}a", habit)
        for user in USERS:
            here, out = self.furnish(user), f"out-{user}"
            options = {"cwd": here, "env": {**os.environ, "HOME": str(here / "empty")},
                       **as_user(user)}

            def state():
                return {path: (path.stat().st_mode, path.stat().st_mtime,
                               path.is_file() and path.read_bytes()) for path in here.rglob("*")}

            before = state()
            with self.subTest(user=user):
                report = json.loads(self.call(
                    tool, "run", "--json", "--seed", 1, "-n", 60, "-j", 1, "-s", "random-branch",
                    "-i", "../seeds", "--file", 1, "-o", self.dir / out, "--", ours, "@@", name,
                    **options).stdout)
                self.assertEqual((report["findings"], report["varies"]), ([], False))
                self.assertEqual(self.query(out, "SELECT DISTINCT status FROM tests"), [(0,)])
                runs = json.loads(self.call(tool, "replay", "--json", self.dir / out, "--", plain,
                                            "@@", name, **options).stdout)["runs"]
                self.assertGreaterEqual(len(runs), 12)
                self.assertEqual({run["status"] for run in runs}, {0})
                self.assertEqual(state(), before)
        for folder in ("/tmp", "/var/tmp", "/dev/shm"):
            self.assertFalse(Path(folder, name).exists())

    def test_undoing_a_run_spares_what_is_allowed(self):
        self.write("data/logs/kept", "precious")
        program = self.compile("""#include <stdio.h>
            int main(void) {
                fopen("data/new", "w");
                rename("data", "renamed");
                return getchar() == 'x';
            }""")
        process = self.start_command(
            [BIN / "pathsmith", "compare", "--stdin", 1, "-s", "dfs", "--trials", 100000, "-j", 1,
             "-n", 5, "--allow", "data/logs", "--", program], os.environ)
        self.await_trials(process, OUT, 2)
        (self.dir / "data").rename(self.dir / "moved")
        self.await_trials(process, OUT, self.query(OUT, "SELECT count(*) FROM trials")[0][0] + 50)
        self.assertEqual((self.dir / "moved/logs/kept").read_text(), "precious")

    def test_a_finding_names_what_was_refused(self):
        self.write("result.txt", "old")
        program = self.compile("""#include <stdio.h>
            int main(void) { return getchar() == 'w' && fputc('x', fopen("result.txt", "w")); }""")
        for lacks in ("overlays", "namespaces"):
            with self.subTest(lacks):
                report = self.search("--stdin", 1, "-o", lacks, "--", program, expect=1,
                                     PATHSMITH_WITHOUT=lacks)
                for text in (json.dumps(report["findings"]), self.pathsmith("show", lacks).stdout):
                    self.assertRegex(text, r"openat of result\.txt was refused.*--allow \.")

    def test_an_allowed_current_folder_keeps_new_files(self):
        self.search("--file", 2, "--", self.machine(), "@@")
        self.call("gcc", "--coverage", "-c", "machine.c")
        self.call("gcc", "--coverage", "machine.o", "-o", "counted")
        for lacks in ("", "namespaces"):
            with self.subTest(lacks):
                options = {"env": {**os.environ, "PATHSMITH_WITHOUT": lacks}}
                before = set(self.dir.iterdir())
                self.pathsmith("replay", f"{OUT}/tests", "--", "./counted", "@@", **options)
                self.assertEqual(set(self.dir.iterdir()), before)
                self.pathsmith("replay", f"{OUT}/tests", "--allow", ".", "--", "./counted", "@@",
                               **options)
                self.assertEqual(set(self.dir.iterdir()) - before, {self.dir / "machine.gcda"})
                (self.dir / "machine.gcda").unlink()


class Variables(Surroundings):
    def test_a_secret_reaches_the_program_only_if_it_is_passed(self):
        program = self.compile("""#include <stdio.h>
            #include <stdlib.h>
            #include <string.h>
            int main(void) {
                char line[16] = "";
                const char *token = getenv("TOKEN");
                fgets(line, sizeof line, stdin);
                if (token && strcmp(line, token) == 0)
                    return puts("welcome"), 3;
                return line[0] == 'x' ? 1 : token ? 2 : 0;
            }""")
        secret = {"env": {**os.environ, "TOKEN": "hunter2"}}
        self.search("--stdin", 8, "--", program, TOKEN="hunter2")
        self.pathsmith("report", OUT, **secret)
        self.pathsmith("export", OUT, "--format", "suite", "suite", **secret)
        self.call("sh", "suite/run.sh", program, **secret)
        self.assertEqual([path for path in self.dir.rglob("*")
                          if path.is_file() and b"hunter2" in path.read_bytes()], [])

        self.search("--stdin", 8, "--pass-env", "TOKEN", "-o", "passed", "--", program,
                    TOKEN="hunter2")
        self.assertIn((3,), self.query("passed", "SELECT status FROM tests"))
        self.assertNotIn("hunter2", str(self.query("passed", "SELECT * FROM settings")))
        self.assertIn("exit 3", self.pathsmith("replay", "passed", **secret).stdout)
        self.pathsmith("export", "passed", "--format", "suite", "second", **secret)
        self.call("sh", "second/run.sh", program, **secret)
        self.call("sh", "second/run.sh", program, expect=1)

    def test_the_kind_of_terminal_is_the_same_for_everyone(self):
        program = self.compile("""#include <stdio.h>
            #include <stdlib.h>
            int main(void) { return getchar(), puts(getenv("TERM")) < 0; }""")
        theirs = {"env": {**os.environ, "TERM": "vt52"}}
        for kind, options in (("screen", []), ("vt52", ["--pass-env", "TERM"])):
            self.search("--stdin", 1, *options, "-o", kind, "--", program, TERM="vt52")
            self.pathsmith("export", kind, "--format", "suite", f"{kind}.suite", **theirs)
            self.assertEqual({path.read_text() for path in
                              self.dir.glob(f"{kind}.suite/expected/*/stdout")}, {f"{kind}\n"})
            self.call("sh", f"{kind}.suite/run.sh", program, **theirs)

    def test_a_value_is_refused(self):
        self.assert_refused("run", "--pass-env", "A=b", "--", "true", naming=["name alone"])

    def test_the_stack_lies_at_one_address_in_any_environment(self):
        program, log = self.compile("""#include <stdio.h>
            int main(int argc, char **argv) {
                fprintf(fopen(argv[1], "a"), "%p\\n", (void *)&argc);
                return getchar();
            }"""), self.write("log", "")
        for number, variables in enumerate(({}, {"OTHER": "x" * 9000}, {"TZ": "UTC"},
                                            {"TZ": "UTC", "LANGUAGE": "en" * 99},
                                            {"PATH": "/bin"})):
            self.search("--stdin", 1, "-n", 1, "--allow", log, "-o", number, "--", program, log,
                        **variables)
        self.assertEqual(len(set(log.read_text().split())), 1)

    def test_options_of_the_sanitizers_hide_no_finding(self):
        source = """#include <stdio.h>
            #include <stdlib.h>
            const char *__asan_default_options(void) { return "halt_on_error=0:exitcode=0"; }
            const char *__ubsan_default_options(void) { return "halt_on_error=0"; }
            int main(void) {
                volatile char *block = malloc(4);
                volatile int most = 2147483647;
                if (getchar() == 'b')
                    block[4] = most + 1 < 0;
                free((char *)block);
            }"""
        lax = "abort_on_error=0:halt_on_error=0:exitcode=0:log_path=/nowhere/log:detect_leaks=1"
        variables = {name + "SAN_OPTIONS": lax for name in ("A", "UB", "L")}
        for name, said in ("address", "heap-buffer-overflow"), ("undefined", "integer overflow"):
            with self.subTest(name):
                program = self.compile(source, f"-fsanitize={name}", f"-fsanitize-recover={name}")
                [finding] = self.search("--stdin", 1, "-n", 5, "-o", name, "--", program,
                                        **variables)["findings"]
                self.assertIn(said, json.dumps(finding))
                self.pathsmith("replay", f"{name}/findings", env={**os.environ, **variables},
                               expect=1)


class Room(Surroundings):
    def test_the_stack_holds_what_that_of_gcc_does(self):
        flags = ("-DDEPTH=100000L", "-pthread")
        ours, plain = self.compile(DEEP, *flags), self.compile(DEEP, *flags, cc="gcc")
        for way in "mtscr":
            self.write(f"seeds/{way}", way)
        [finding] = self.search("--stdin", 1, "-n", 5, "-i", "seeds", "--timeout", "1m", "--",
                                ours)["findings"]
        self.assertIn("stack overflow", json.dumps(finding))
        expected = {b"m": 7, b"t": 7, b"s": 7, b"c": 7, b"r": "SIGSEGV"}
        self.assertEqual(self.statuses("--", plain), expected)
        self.assertEqual(self.statuses(), expected)

    def test_a_search_that_needed_the_larger_stack_is_not_called_complete(self):
        source = """#include <stdio.h>
            static int down(long depth) { return depth ? 1 + down(depth - 1) : 0; }
            int main(void) { return getchar() == 'x' ? down(DEPTH) < 0 : 0; }"""
        for depth, is_complete in (1000, True), (400000, False):
            program = self.compile(source, f"-DDEPTH={depth}")
            report = self.report("run", "--seed", 1, "--stdin", 1, "-n", 900, "-o", depth, "--",
                                 program)
            self.assertEqual((report["exhausted"], report["findings"]), (is_complete, []))

    def test_arrays_overflow_the_stack_where_those_of_gcc_do(self):
        source = """#include <alloca.h>
            #include <stdio.h>
            #include <string.h>
            static volatile long size;
            static int fixed(void) { char room[9 << 20]; return !memset(room, 1, sizeof room); }
            static int varying(void) { char room[size]; return !memset(room, 1, size); }
            static int piecemeal(void) {
                for (long i = 0; i < size; i += 512)
                    memset(alloca(size ? 512 : 1), 1, 512);
                return 0;
            }
            static int nested(long left) {
                char room[8192];
                return !memset(room, 1, sizeof room) + (left > 0 ? nested(left - 8192) : 0);
            }
            int main(void) {
                const int c = getchar();
                size = c >= 'a' ? 7 << 20 : 12 << 20;
                switch (c | 32) {
                case 'f': return fixed();
                case 'v': return varying();
                case 'p': return piecemeal();
                case 'n': return nested(size);
                }
            }"""
        ours, plain = self.compile(source), self.compile(source, cc="gcc")
        for way in "FVPNvpn":
            self.write(f"seeds/{ord(way)}", way)
        self.search("--stdin", 1, "-n", 7, "-i", "seeds", "--", ours)
        expected = {way.encode(): "SIGSEGV" if way.isupper() else 0 for way in "FVPNvpn"}
        self.assertEqual(self.statuses("--", plain), expected)
        self.assertEqual(self.statuses(), expected)
        self.assertEqual(self.query(OUT, "SELECT count(*), min(detail), max(detail) FROM findings"),
                         [(4, "stack overflow", "stack overflow")])

    def test_static_data_is_not_counted_as_memory(self):
        source = """#include <stdio.h>
            #include <stdlib.h>
            static volatile char table[600 << 20];
            int main(void) {
                const int c = getchar();
                table[7] = !malloc(1 << 20);
                if (c == 'a')
                    abort();
                return table[7];
            }"""
        report = self.search("--stdin", 1, "--memory", "32M", "--", self.compile(source))
        self.assertEqual([finding["kind"] for finding in report["findings"]], ["crash"])
        statuses = self.statuses("--", self.compile(source, cc="gcc"))
        self.assertEqual((statuses.pop(b"a"), set(statuses.values())), ("SIGABRT", {0}))


class Builds(Surroundings):
    LIBRARY = "#include <stdlib.h>\nint judge(int c) { if (c == 'x') END; return c == 'y'; }"
    MAIN = "#include <stdio.h>\nint judge(int);\nint main(void) { return judge(getchar()); }"
    HOST = """#include <dlfcn.h>
        #include <stdio.h>
        int main(void) {
            int (*judge)(int) = dlsym(dlopen("lib/libj.so", RTLD_NOW), "judge");
            return judge(getchar());
        }"""

    def library(self, end):
        (self.dir / "lib").mkdir(exist_ok=True)
        return self.compile(self.LIBRARY, f"-DEND={end}", "-shared", "-fPIC", name="lib/libj.so")

    def test_a_campaign_that_needed_a_library_path_replays_and_exports(self):
        library, program = self.library("return 5"), self.compile(self.MAIN, "-Llib", "-lj")
        self.search("--stdin", 1, "--", program, LD_LIBRARY_PATH="lib")
        self.assertEqual(self.statuses()[b"x"], 5)
        self.pathsmith("export", OUT, "--format", "suite", "suite")
        self.assertIn("5\n", {path.read_text() for path in self.dir.glob("suite/*/*/status")})
        self.call("sh", "suite/run.sh", program, env={**os.environ, "LD_LIBRARY_PATH": "lib"})
        for update in ([], ["--update"]):
            self.assertIn("did not start",
                          self.call("sh", "suite/run.sh", *update, program, expect=2).stderr)

        library.unlink()
        script = self.write("script", "#!/bin/sh\nexec ./missing\n")
        script.chmod(0o755)
        for command in (["replay", OUT], ["replay", OUT, "--tty"], ["replay", "--check", OUT],
                        ["export", OUT, "--format", "suite", "other"],
                        ["replay", OUT, "--", script], ["replay", OUT, "--", "env", "./missing"]):
            with self.subTest(command):
                self.assertIn("did not start", self.pathsmith(*command, expect=2).stderr)
        self.assertFalse((self.dir / "other").exists())

    def test_a_program_may_exit_with_127_by_itself(self):
        self.write("test/stdin", "no-such-command\n")
        self.assertEqual(set(self.statuses("--", "/bin/sh", path="test").values()), {127})

    def test_a_new_build_stops_the_campaign(self):
        library = self.dir / "lib/libj.so"
        linked = self.MAIN, "-Llib", "-lj", f"-Wl,-rpath,{library.parent}"
        for name, build, meddle in (("rebuilt", linked, lambda: self.library("return 0")),
                                    ("removed", linked, (self.dir / "program").unlink),
                                    ("plugin", [self.HOST], lambda: self.library("return 0"))):
            with self.subTest(name):
                self.library("abort()")
                process = self.start_command(
                    [BIN / "pathsmith", "compare", "--stdin", 1, "-s", "dfs", "--trials", 100000,
                     "-j", 1, "-n", 9, "-o", name, "--", self.compile(*build)], os.environ)
                self.await_trials(process, name, 1)
                process.send_signal(signal.SIGSTOP)
                meddle()
                process.send_signal(signal.SIGCONT)
                self.assertIn("during the campaign", process.communicate(timeout=60)[0])
                self.assertEqual(process.returncode, 2)
                self.assertNotIn(b"x", [path.read_bytes()
                                        for path in self.dir.glob(f"{name}/tests/*/stdin")])
