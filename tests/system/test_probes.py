"""Build systems reach the same answers with pathsmith-cc as with the clang that it runs."""

import os
import re

from support import BIN, Case

CC = BIN / "pathsmith-cc"
FLAGS = ("-Wall", "-Wlogical-op", "-Wno-such-warning", "-fipa-pta", "-fconserve-stack",
         "-finline-limit=9", "-ffat-lto-objects", "-mindirect-branch=thunk", "-fno-such-flag",
         "-Wl,-z,now", "-fstack-protector-strong")
FUNCTIONS = ("getline", "strlcpy", "__isoc23_strtol", "no_such_function", "sqrt")
SOURCES = {
    "plain": "int main(void) { return 0; }",
    "bare_return": "int f(void) { return; } int main(void) { return 0; }",
    "implicit": "int main(void) { return getpid() < 0; }",
    "label": "int main(void) { here: int x = 0; return x; }",
    "optimised": "#ifndef __OPTIMIZE__\n#error no\n#endif\nint main(void) { return 0; }",
    "inlined": "inline int f(void) { return 0; } int main(void) { return f(); }",
}


class Probes(Case):
    def setUp(self):
        super().setUp()
        said = self.call(CC, "--version").stdout
        self.clang = re.search("InstalledDir: (.*)", said)[1] + "/clang"
        for name, text in SOURCES.items():
            self.write(f"{name}.c", text + "\n")

    def assert_alike(self, pattern, command):
        """`command` prints a line for each answer. {} in it is a folder for its files."""
        answers = []
        for folder, compiler in (("theirs", self.clang), ("ours", CC)):
            (self.dir / folder).mkdir()
            done = self.call("sh", "-c", command.format(folder),
                             env={**os.environ, "CC": str(compiler), "CFLAGS": "-O2"})
            answers.append(dict(re.findall(pattern, done.stdout)))
        self.assertEqual(answers[1], answers[0])
        self.assertEqual(len(answers[0]), len(FLAGS) + len(FUNCTIONS) + len(SOURCES))
        self.assertEqual(len(set(answers[0].values())), 2)

    def test_meson(self):
        questions = [*((flag, f"has_argument('{flag}')") for flag in FLAGS),
                     *((name, f"has_function('{name}')") for name in FUNCTIONS),
                     *((name, f"links(files('{name}.c'), args: '-O2')") for name in SOURCES)]
        self.write("meson.build", "project('p', 'c')\ncc = meson.get_compiler('c')\n" + "".join(
            f"message('answer {name}', cc.{question})\n" for name, question in questions))
        self.assert_alike(r"answer (\S+) (\w+)", "meson setup {}")

    def test_meson_reads_a_macro_that_depends_on_the_flags(self):
        self.write("meson.build", "project('p', 'c')\ncc = meson.get_compiler('c')\n"
                   "message('answer', cc.get_define('__OPTIMIZE__', args: '-O2'))\n")
        done = self.call("meson", "setup", "ours", env={**os.environ, "CC": str(CC)})
        self.assertIn("answer 1\n", done.stdout)

    def test_cmake(self):
        questions = [*(("c_compiler_flag", flag) for flag in FLAGS),
                     *(("function_exists", name) for name in FUNCTIONS),
                     *(("c_source_compiles", f"[[{text}]]") for text in SOURCES.values())]
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
            project(p C)
            include(CheckCCompilerFlag)
            include(CheckFunctionExists)
            """ + "".join(f'check_{kind}({what} A{i})\nmessage(STATUS "answer {i} =${{A{i}}}")\n'
                          for i, (kind, what) in enumerate(questions)))
        self.assert_alike(r"answer (\d+) (=\d*)", "cmake -B {} -G Ninja")
        ours, theirs = (re.findall(r"set\(CMAKE_C_IMPLICIT_LINK_LIBRARIES .*", path.read_text())
                        for path in self.dir.glob("*/CMakeFiles/*/CMakeCCompiler.cmake"))
        self.assertEqual(ours, [theirs[0]])

    def test_autoconf(self):
        def ask(name, macro, program):
            return f"{macro}([{program}], [echo answer {name} yes], [echo answer {name} no])\n"

        self.write("configure.ac", "".join([
            "AC_INIT([p], [1])\nAC_PROG_CC\n",
            *(ask(name, "AC_CHECK_FUNC", name) for name in FUNCTIONS),
            *(ask(name, "AC_LINK_IFELSE", f"AC_LANG_SOURCE([[{text}]])")
              for name, text in SOURCES.items()),
            *(f'CFLAGS="-Werror {flag}"\n' + ask(flag, "AC_COMPILE_IFELSE", "AC_LANG_PROGRAM")
              for flag in FLAGS)]))
        self.call("autoconf")
        self.assert_alike(r"answer (\S+) (\w+)", "cd {} && ../configure")

    def test_a_probe_finds_our_header_and_links_an_instrumented_library(self):
        self.write("lib.c", "int sign(int x) { return x < 0 ? -1 : x > 0; }")
        self.call(CC, "-c", "lib.c")
        self.write("confdefs.h", "")
        self.write("conftest.c", """#include <pathsmith.h>
            int sign(int);
            int main(void) { return sign(9); }""")
        self.call(CC, "-Werror", "-c", "conftest.c")
        self.call(CC, "-Werror", "conftest.o", "lib.o", "-o", "conftest")
        self.call("./conftest", expect=1)

    def test_a_program_of_a_probes_name_is_instrumented(self):
        program = self.compile("int main(int n, char **v) { if (n > 1) return 1; }",
                               name="conftest")
        self.assertEqual(self.report("show", program)["branches_total"], 2)

    def test_a_script_that_asks_by_hand(self):
        strict = ("-Werror=unknown-warning-option -Werror=unused-command-line-argument "
                  "-Werror=ignored-optimization-argument")
        self.write("missing.c", "char __isoc23_vscanf(); int main(void) { __isoc23_vscanf(); }")
        for line in (*(f"{strict} {flag} -c plain.c" for flag in FLAGS), f"{strict} plain.c -lm",
                     "-Wunknown-warning-option -Weverything -c plain.c", "missing.c",
                     "-Werror -Wlogical-op -c -x c /dev/null", "--version", "-dumpversion",
                     "-dumpmachine", "-print-search-dirs", "-Wl,--version", "-E -P plain.c",
                     "-M plain.c", "plain.c -o", ""):
            with self.subTest(line):
                ours, theirs = (self.call(compiler, *line.split(), expect=None)
                                for compiler in (CC, self.clang))
                self.assertEqual((ours.returncode, ours.stdout, bool(ours.stderr)),
                                 (theirs.returncode, theirs.stdout, bool(theirs.stderr)),
                                 ours.stderr)
