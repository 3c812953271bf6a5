"""A varying number of arguments, and several files."""

from pathlib import Path

import campaigns
import targets

OPTIONS = """#include <getopt.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    int main(int argc, char **argv) {
        static const struct option names[] = {{"palette", 1, 0, 'p'}, {"invert", 0, 0, 'i'}, {0}};
        int is_inverted = 0, has_palette = 0;
        for (int c; (c = getopt_long(argc, argv, "", names, NULL)) != -1;) {
            if (c == '?')
                return 2;
            is_inverted |= c == 'i';
            has_palette |= c == 'p';
        }
        printf("%d\\n", argc);
        if (strcmp(argv[argc - 1], "last") || argv[argc])
            return 3;
        if (is_inverted)
            if (has_palette)
                abort();
    }"""
FILES = """#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    static int holds(const char *path, const char *wanted) {
        char bytes[4];
        FILE *file = fopen(path, "r");
        return file && fread(bytes, 1, 4, file) == 4 && !memcmp(bytes, wanted, 4);
    }
    int main(int argc, char **argv) {
        if (strstr(argv[1], "old.img") && holds(argv[1] + 5, "OLD!") && holds("tool.ini", "INI!"))
            abort();
        puts(remove(argv[1] + 5) ? "kept" : "removed");
    }"""


class Arguments(targets.TargetCase, campaigns.CampaignCase):
    def test_options_are_combined_and_a_test_has_just_those_that_it_gives(self):
        arguments = ["@args:4:12", "last"]
        test = self.find_abort(self.compile(OPTIONS), (), arguments)
        plain = self.compile_plain(OPTIONS)
        self.assert_aborts(test, plain, arguments)
        given = [file.read_bytes() for file in sorted(Path(test).glob("arg*"))]
        self.assertEqual(len(given), 2, given)
        out = Path(test).parents[1]
        self.pathsmith("export", "--format", "suite", out, "suite")
        self.call("sh", "suite/run.sh", plain)

    def test_none_and_an_empty_one_are_different_inputs(self):
        program = self.compile("""int main(int argc, char **argv) {
            if (argc == 2 && !argv[1][0])
                return 1 / (argc - 2);
            return argv[1][0]; }""")
        report = self.report("run", "--seed", 1, "-n", 30, "--", program, "@args:2:2")
        self.assertEqual({one["signal"]: [arg.name for arg in self.dir.glob(one["test"] + "/arg*")]
                          for one in report["findings"]}, {"SIGSEGV": [], "SIGFPE": ["arg1"]})
        self.assertEqual(self.report("replay", "pathsmith-out/findings")["failures"], 2)

    def test_bad_forms_are_refused(self):
        for word, naming in (("@args:3", "@args:3:16"), ("@args:0:4", "whole number"),
                             ("-x@args:2:2", "whole argument"), ("@args:40:4", "31")):
            self.assert_refused("run", "--", "true", word, naming=[naming])
        for value, naming in (("a/b:4", "a/b"), ("..:4", "cannot name"), ("name", "old.img:64")):
            self.assert_refused("run", "--file", value, "--", "true", naming=[naming])


class Files(targets.TargetCase):
    def test_each_has_its_name_and_hides_a_real_one(self):
        self.write("tool.ini", "real")
        arguments = ["--in=@old.img@"]
        test = self.find_abort(self.compile(FILES), ["--file", "old.img:4", "--file", "tool.ini:4"],
                               arguments)
        self.assertEqual([Path(test, f"file.{name}").read_text()
                          for name in ("old.img", "tool.ini")],
                         ["OLD!", "INI!"])
        self.assertEqual((self.dir / "tool.ini").read_text(), "real")
        plain = self.compile_plain(FILES)
        self.assert_aborts(test, plain, arguments)
        self.pathsmith("export", "--format", "suite", Path(test).parents[1], "suite")
        self.call("sh", "suite/run.sh", plain)

    def test_seeds_that_are_named_like_them_are_raw_files(self):
        self.write("seeds/file.png", "a"), self.write("seeds/file.gif", "b")
        program = self.compile("int main(void) { return getchar() == 'a'; }", "-w")
        report = self.report("run", "-n", 5, "--stdin", 1, "-i", "seeds", "--", program)
        self.assertEqual(report["stages"]["initial"]["executions"], 2)
