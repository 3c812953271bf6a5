"""pathsmith-cc in real builds. Most cases build one small project in some way, and then ask for
the input that its library accepts."""

import os
import shutil
import signal
import subprocess

import targets
from support import BIN

CC = BIN / "pathsmith-cc"
MAIN = """
#include <stdlib.h>
#include <unistd.h>
int accepts(int value);
int main(void)
{
    int value;
    if (read(0, &value, sizeof value) == sizeof value && accepts(value))
        abort();
    return 0;
}
"""
LIBRARY = """
#include "magic.h"
int accepts(int value);
int accepts(int value)
{
    if (value == MAGIC)
        return 1;
    return 0;
}
"""
BRANCHES = 6


class Project(targets.TargetCase):
    def setUp(self):
        super().setUp()
        self.write("main.c", MAIN)
        self.write("lib.c", LIBRARY)
        self.write("magic.h", "#ifndef MAGIC\n#define MAGIC 1234567\n#endif\n")

    def cc(self, line, **options):
        return self.call(CC, *line.split(), **options)

    def assert_solved(self, program="a.out", branches=BRANCHES):
        self.find_abort(self.dir / program)
        if branches:
            self.assertEqual(self.report("show", self.dir / program)["branches_total"], branches)


class Systems(Project):
    def build(self, *commands):
        for command in commands:
            self.call(*command.split(), env={**os.environ, "CC": str(CC)})

    def test_autoconf_and_libtool(self):
        self.write("configure.ac", """AC_INIT([demo], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT
AC_CHECK_FUNCS([getline strlen no_such_function])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
""")
        self.write("Makefile.am", """lib_LTLIBRARIES = libdemo.la
libdemo_la_SOURCES = lib.c
libdemo_la_LDFLAGS = -no-undefined -export-symbols-regex accepts
bin_PROGRAMS = shared static
shared_SOURCES = main.c
shared_LDADD = libdemo.la
static_SOURCES = main.c
static_LDADD = libdemo.la
static_LDFLAGS = -static
""")
        self.build("autoreconf -i", f"./configure --prefix={self.dir}/usr",
                   f"make install LDFLAGS=-Wl,-rpath,{self.dir}/usr/lib")
        found = (self.dir / "Makefile").read_text()
        self.assertIn("-DHAVE_GETLINE=1 -DHAVE_STRLEN=1", found)
        self.assertNotIn("HAVE_NO_SUCH_FUNCTION", found)
        self.assert_solved("usr/bin/shared")
        self.assert_solved("usr/bin/static")

    def test_cmake(self):
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
            project(demo C)
            set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
            add_library(demo SHARED lib.c)
            add_executable(main main.c)
            target_link_libraries(main demo)""")
        self.build("cmake -B out -G Ninja -DCMAKE_BUILD_TYPE=Release", "ninja -C out")
        self.assert_solved("out/main")
        self.assertIn("magic.h", self.call("ninja", "-C", "out", "-t", "deps").stdout)

    def test_meson(self):
        self.write("meson.build", """project('demo', 'c', default_options: ['werror=true'])
cc = meson.get_compiler('c')
assert(cc.has_function('getline') and not cc.has_argument('-Wno-such-warning'))
executable('main', 'main.c', link_with: shared_library('demo', 'lib.c'))
""")
        self.build("meson setup out --buildtype=release", "ninja -C out")
        self.assert_solved("out/main")


class Libraries(Project):
    def test_archive(self):
        self.cc("-c lib.c main.c")
        self.call("ar", "rcs", "libdemo.a", "lib.o", "main.o")
        self.cc("-L. -ldemo -o a.out")
        self.assert_solved()

    def test_shared_with_no_undefined_symbols(self):
        self.write("map", "{ global: accepts; local: *; };")
        self.cc("-shared -fPIC -Wl,-z,defs -Wl,--version-script=map lib.c -o libdemo.so")
        self.cc("main.c -L. -ldemo -Wl,-rpath,$ORIGIN")
        self.assert_solved()

    def test_dlopen(self):
        self.write("loader.c", f"""
            #include <dlfcn.h>
            int accepts(int value) {{
                void *plugin = dlopen("{self.dir}/plugin.so", RTLD_NOW);
                return ((int (*)(int))dlsym(plugin, "accepts"))(value);
            }}""")
        self.cc("-shared -fPIC lib.c -o plugin.so")
        self.cc("main.c loader.c -ldl")
        self.assert_solved(branches=None)

    def test_a_library_from_gcc_calls_back_and_is_named_as_a_loss(self):
        self.write("plain.c", """
            int apply(int (*function)(void)) { return function(); }
            int twice(int value) { return 2 * value; }""")
        self.write("user.c", """
            int apply(int (*function)(void)), twice(int value);
            static int kept;
            static int judge(void) { return kept == 1234567 ? 1 : 0; }
            int accepts(int value) { kept = value; return apply(judge) + twice(value & 1) > 2; }""")
        self.call("gcc", "-O2", "-shared", "-fPIC", "plain.c", "-o", "libplain.so")
        self.cc("main.c user.c -L. -lplain -Wl,-rpath,$ORIGIN")
        self.assert_solved()
        losses = self.report("run", "-n", 5, "--stdin", 4, "--", "./a.out")["losses"]
        self.assertEqual([loss["site"] for loss in losses], ["twice at user.c:5"])

    def test_a_program_from_gcc_uses_an_instrumented_library(self):
        self.cc("-shared -fPIC lib.c -o libdemo.so")
        self.call("gcc", "main.c", "-L.", "-ldemo", "-Wl,-rpath,$ORIGIN")
        self.call("./a.out", input="ABCD")

    def test_another_compiler_links(self):
        self.cc("-c main.c lib.c")
        self.call("gcc", "main.o", "lib.o", *self.cc("--print-replay-flags").stdout.split())
        self.assert_solved()

    def test_partial_link(self):
        self.cc("-r main.c lib.c -o all.o")
        self.cc("all.o")
        self.assert_solved()


class Flags(Project):
    def test_those_that_change_code_or_linking(self):
        for flags in ("-O2 -flto", "-static", "-static-pie", "-no-pie -fno-pic", "-masm=intel",
                      "-nodefaultlibs -lc",
                      "-O3 -g3 -std=c99 -Wall -Wextra -pedantic -Werror -D_FORTIFY_SOURCE=2",
                      "-Os -g0 -s -ffunction-sections -fdata-sections "
                      "-Wl,--gc-sections,--as-needed",
                      "-fvisibility=hidden -fstack-protector-all -fcf-protection -fno-plt -pipe",
                      "-fuse-ld=gold -fno-integrated-as", "-save-temps -gsplit-dwarf -g",
                      "--coverage", "-fsanitize=address,undefined",
                      "-Werror -Wlogical-op -Wno-maybe-uninitialized -fconserve-stack -fipa-pta "
                      "-fno-tree-loop-distribute-patterns -fno-var-tracking-assignments "
                      "-fzero-call-used-regs=all -mindirect-branch=thunk "
                      "-finline-limit=9 --param max-inline-insns-auto=9"):
            with self.subTest(flags):
                self.assertEqual(self.cc(f"{flags} main.c lib.c").stderr, "")
                self.assert_solved()

    def test_the_files_of_gcov_lie_beside_the_object(self):
        (self.dir / "objects").mkdir()
        self.cc("--coverage -c lib.c -o objects/other.o")
        self.cc("--coverage main.c objects/other.o")
        self.call(self.dir / "a.out", input="1234")
        for name in ("main.gcno", "main.gcda", "objects/other.gcno", "objects/other.gcda"):
            self.assertTrue((self.dir / name).exists(), name)

    def test_an_interrupted_compiler_leaves_nothing_behind(self):
        os.mkfifo(self.dir / "never.h")
        self.write("waits.c", '#include "never.h"')
        (self.dir / "tmp").mkdir()
        with subprocess.Popen([CC, "-c", "waits.c"], cwd=self.dir,
                              env={**os.environ, "TMPDIR": str(self.dir / "tmp")}) as compiler:
            with open(self.dir / "never.h", "w"):
                self.assertTrue(os.listdir(self.dir / "tmp"))
                compiler.terminate()
                self.assertEqual(compiler.wait(), -signal.SIGTERM)
        self.assertEqual(os.listdir(self.dir / "tmp"), [])

    def test_an_old_program_may_use_libcs_names_for_its_own_things(self):
        self.write("own.c", "int fork[5]; char *gets(to, n) char *to; { *to = n; return to; }")
        self.write("old.c", """
            char *gets();
            main() { char c; int x = 0; read(0, &x, 1); if (*gets(&c, x) == 77) abort(); }""")
        self.cc("-w -std=gnu89 old.c own.c")
        self.find_abort(self.dir / "a.out")

    def test_a_static_program_may_pick_its_functions_as_it_is_loaded(self):
        self.write("picked.c", """
            __attribute__((target_clones("avx2", "default"))) int twice(int x) { return 2 * x; }
            int use(void) { return twice(1); }""")
        self.cc("-static main.c lib.c picked.c")
        self.assert_solved()

    def test_a_sanitizers_check_is_solved_for(self):
        program = self.compile("""
            #include <unistd.h>
            int main(void) {
                int value = 0;
                read(0, &value, sizeof value);
                return (value ^ 0x1234567) + 1 == 0;
            }""", "-fsanitize=undefined", "-fno-sanitize-recover=all")
        replay = self.pathsmith("replay", self.find_abort(program), expect=1)
        self.assertIn("overflow", replay.stderr)

    def test_warnings_are_clangs_and_come_once(self):
        self.write("bad.c", "int f(void) { int unused; return 0; }")
        self.assertEqual(self.cc("-Wall -c bad.c").stderr.count("warning: unused variable"), 1)
        self.cc("-Wall -Werror -c bad.c -o never.o", expect=1)
        self.assertFalse((self.dir / "never.o").exists())
        self.assertIn("unknown argument", self.cc("-fno-such-flag -c lib.c", expect=1).stderr)

    def test_another_processor_is_refused(self):
        self.assertIn("x86-64", self.cc("-m32 -c lib.c", expect=2).stderr)

    def test_response_files(self):
        self.write("a folder/lib.c", "#define MAGIC 7654321\n" + LIBRARY)
        self.write("inner", "'a folder/lib.c' -I .")
        self.write("outer", "main.c\n@inner -o \"the program\"")
        self.cc("@outer")
        self.assert_solved("the program")

    def test_a_response_file_that_no_command_line_could_hold(self):
        self.write("long", f'-DUNUSED=\\"{"x" * 200000}\\" -c lib.c')
        self.cc("@long")
        self.cc("main.c lib.o")
        self.assert_solved()

    def test_preprocessing_first(self):
        self.write("lib.i", self.cc("-E -fipa-pta lib.c").stdout)
        self.cc("-O2 -E main.c -o main.i")
        self.cc("main.i lib.i")
        self.assert_solved()

    def test_a_precompiled_header(self):
        self.write("early.h", "#define MAGIC 7654321\n")
        self.cc("-O2 early.h -o early.h.gch")
        self.cc("-O2 -include-pch early.h.gch main.c lib.c")
        self.assert_solved()

    def test_assembly_first(self):
        self.cc("-S main.c lib.c")
        self.cc("main.s lib.s")
        self.assert_solved()

    def test_assembly_files(self):
        self.write("seven.S", """
            #define SEVEN 7
            .globl seven
            seven: mov $SEVEN, %eax; ret
            .section .note.GNU-stack, "", @progbits
            """)
        self.cc("-c -MD seven.S")
        self.cc("main.c lib.c seven.o -DMAGIC=({int/**/seven(void);seven()*100000;})")
        self.assert_solved()
        self.assertIn("seven.o: seven.S", (self.dir / "seven.d").read_text())

    def test_standard_input_and_named_languages(self):
        self.write("lib.txt", LIBRARY)
        self.cc("-x c -c - -o main.o", input=MAIN)
        self.cc("-x c lib.txt -x none main.o")
        self.assert_solved()

    def test_dependencies_are_as_with_clang(self):
        (self.dir / "out").mkdir()
        for flags, written in (("-MD -c", "lib.d"), ("-MMD -MP -c -o out/x.o", "out/x.d"),
                               ("-MD -MF deps -MT goal -c", "deps"), ("-Wp,-MD,deps -c", "deps"),
                               ("-MM -MF deps", "deps")):
            with self.subTest(flags):
                self.call("clang", *flags.split(), "lib.c")
                expected = (self.dir / written).read_text().split()
                (self.dir / written).unlink()
                self.cc(f"{flags} lib.c")
                self.assertEqual((self.dir / written).read_text().split(), expected)


class Sources(Project):
    def test_two_of_one_name(self):
        self.write("a/unit.c", MAIN)
        self.write("b/unit.c", LIBRARY)
        self.cc("-I. a/unit.c b/unit.c")
        self.assert_solved()

    def test_one_built_twice(self):
        self.write("both.c", """
            int low(int), high(int);
            int accepts(int value) { return low(value & 0xffff) & high(value >> 16); }""")
        self.cc("-c -Daccepts=low -DMAGIC=12345 lib.c -o low.o")
        self.cc("-c -Daccepts=high -DMAGIC=23456 lib.c -o high.o")
        self.cc("main.c both.c low.o high.o")
        self.assert_solved(branches=BRANCHES + 2)

    def test_a_programs_own_libc_functions_are_used(self):
        self.write("own.c", """
            typedef unsigned long size_t;
            long read(int, void *, size_t);
            static _Alignas(16) char heap[1 << 20], *next = heap;
            int own_calls;
            void *malloc(size_t size) { return (next += size + 15 & -16) - (size + 15 & -16); }
            void *calloc(size_t count, size_t size) { return malloc(count * size); }
            void free(void *block) {}
            __attribute__((weak))
            size_t strlen(const char *at) { own_calls++; return *at ? 1 + strlen(at + 1) : 0; }
            int getline(char *line, int room) { return read(0, line, room - 1); }""")
        self.write("user.c", """
            int getline();
            unsigned long strlen(const char *);
            void *malloc(unsigned long), abort(void);
            extern int own_calls;
            int main(void) {
                char *line = malloc(16);
                if (getline(line, 16) > 8 && strlen(line) == 5 && *(int *)line == 0x41424344 &&
                    own_calls >= 6)
                    abort();
            }""")
        self.cc("-w own.c user.c")
        self.assert_solved(branches=None)

    def test_c_that_gcc_takes_and_an_older_clang_does_not(self):
        self.write("label.h", "#define DECLARE(label, name) label: int name\n")
        self.write("new.c", """#include "label.h"
            typedef int number;
            [[maybe_unused]] static int spare;
            int accepts(int value) {
            #line 70 "grammar.y"
                DECLARE(first, half) = value / 2;
                switch (half) {
                case 1:
                    number same = half;
                    return same - 1;
                case 617283: int other = half ? half : 0; goto last; default:
                }
                value = 0;
            last:
            #include "magic.h"
                const int found = value == MAGIC ? 1 : 0;
                return found;
            }""")
        self.call("gcc", "-c", "new.c")
        self.cc("-MMD -c new.c")
        self.assertEqual((self.dir / "new.d").read_text(), "new.o: new.c label.h magic.h\n")
        self.cc("main.c new.o")
        self.assert_solved(branches=None)
        self.write("bad.c", "int f(int a) { return a ? 1 : int; }")
        self.assertIn("bad.c:1:31: error", self.cc("-c bad.c", expect=1).stderr)

    def test_line_tables_are_of_a_version_that_valgrind_reads(self):
        self.cc("-c lib.c")
        self.assertRegex(self.call("readelf", "--debug-dump=info", "lib.o").stdout, r"Version: +4")

    def test_the_same_source_gives_the_same_object(self):
        self.cc("-g -c lib.c -o first.o")
        self.cc("-g -c lib.c -o second.o")
        self.assertEqual((self.dir / "first.o").read_bytes(), (self.dir / "second.o").read_bytes())


class Installation(Project):
    def test_it_works_after_a_move(self):
        self.call("cmake", "--install", BIN.parent, "--prefix", self.dir / "first")
        shutil.move(self.dir / "first", self.dir / "moved here")
        (self.dir / "cc").symlink_to(self.dir / "moved here/bin/pathsmith-cc")
        self.call("./cc", "-shared", "-fPIC", "-include", "klee/klee.h", "lib.c",
                  "-o", "libdemo.so")
        self.call("./cc", "-include", "pathsmith.h", "main.c", "-L.", "-ldemo",
                  "-Wl,-rpath,$ORIGIN")
        self.assertIn("moved here", self.call("ldd", "libdemo.so").stdout)
        self.assert_solved()
