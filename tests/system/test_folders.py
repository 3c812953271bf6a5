"""Output folders whose tree has moved, whose program was built again, or that are damaged."""

import json
import os
import shutil

from campaigns import MACHINE, CampaignCase
from support import BIN

MAIN = """#include "magic.h"
#include <assert.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    static const char *const facts[] = {__FILE__, __DATE__ __TIME__, DATA};
    if (argc > 1 && !fopen(argv[1], "r"))
        return 9;
    char c = getchar();
    assert(c != MAGIC + OFFSET);
    return c == 'z' && !facts[0] ? 1 : 0;
}
"""


class Moves(CampaignCase):
    """The tree is laid out and built as with CMake, which names every file from the root."""

    def setUp(self):
        super().setUp()
        self.top, self.tree = self.dir, self.dir / "first"
        self.write("first/src/main.c", MAIN)
        self.write("first/src/magic.h", "enum { MAGIC = 70 };\n")
        self.write("first/build/settings", "")
        self.dir = self.tree / "build"
        self.build()

    def build(self, *flags):
        self.call(BIN / "pathsmith-cc", "-DOFFSET=1", f'-DDATA="{self.tree}/data"', "-w", *flags,
                  self.tree / "src/main.c", "-o", "program")

    def command(self, out="out", words=("./program",)):
        return ["run", "--seed", 1, "-n", 20, "--stdin", 1, "--resume", "-o", out, "--", *words]

    def move(self, name="second/deeper", how=shutil.move):
        (self.top / name).parent.mkdir(exist_ok=True)
        how(self.tree, self.top / name)
        self.tree = self.top / name
        self.dir = self.tree / "build"

    def assert_follows(self, out, cwd=None):
        def ask(*words):
            return self.pathsmith(*words, expect=(0, 1), cwd=cwd or self.top)

        source = self.tree / "src/main.c"
        self.assertIn(f"SF:{source}\n", ask("export", out, "--format", "lcov", "-").stdout)
        run = json.loads(ask("export", out, "--format", "sarif", "-").stdout)["runs"][0]
        [result] = run["results"]
        place = result["locations"][0]["physicalLocation"]["artifactLocation"]
        self.assertEqual(run["originalUriBaseIds"]["SRCROOT"]["uri"] + place["uri"],
                         source.as_uri())
        self.assertIn("crash by SIGABRT", ask("replay", f"{out}/findings/crash-001").stderr)
        self.assertEqual(json.loads(ask("report", "--json", out).stdout)["warnings"], [])

    def test_the_whole_tree_moves(self):
        self.report(*self.command(words=[self.dir / "program", self.dir / "settings"]))
        self.move()
        self.assert_follows(self.dir / "out")
        self.assert_refused(*self.command(words=["./program", self.dir / "program"]),
                            naming=["ARGS"])
        self.report(*self.command(words=["./program", self.dir / "settings"]))

    def test_it_is_built_again_there_and_resumes(self):
        first = self.report(*self.command())
        self.move()
        self.build("-O2", "-g", "-Wall", "-DUNUSED")
        self.assert_follows(self.dir / "out")
        again = self.report(*self.command())
        self.assertEqual(len(again["findings"]), 1)
        self.assertEqual(again["tests"], first["tests"])
        self.move("third")
        self.assert_follows(self.dir / "out")

    def test_it_resumes_there_as_it_was_built(self):
        self.report(*self.command())
        self.move()
        self.report(*self.command())
        self.assert_follows(self.dir / "out")

    def test_a_copy_uses_its_own_files(self):
        self.report(*self.command())
        self.move(how=shutil.copytree)
        (self.top / "first/build/program").write_text("#!/bin/sh\n")
        self.assert_follows(self.dir / "out")

    def test_the_output_folder_moves_alone(self):
        self.report(*self.command())
        self.write(self.top / "other/src/main.c", "int main(void) { return 0; }")
        self.write(self.top / "other/build/program", "#!/bin/sh\n").chmod(0o755)
        shutil.move(self.dir / "out", self.top / "other/build/out")
        self.assert_follows(self.top / "other/build/out")

    def test_the_tree_moves_without_it(self):
        self.report(*self.command(self.top / "out"))
        self.move()
        self.assert_follows(self.top / "out", cwd=self.tree)

    def test_a_file_that_is_edited_there_is_named_there(self):
        self.report(*self.command())
        self.move()
        self.write(self.tree / "src/main.c", "\n" + MAIN)
        done = self.pathsmith("export", "out", "--format", "lcov", "-")
        self.assertIn(f"SF:{self.tree}/src/main.c\n", done.stdout)
        self.assertIn("has changed", done.stderr)

    def test_other_code_is_refused(self):
        self.report(*self.command())
        self.move()
        for flags in (["-DOFFSET=2"], ["-DNDEBUG"], ["-funsigned-char"], ["-fsanitize=address"],
                      ['-DDATA="/elsewhere"']):
            with self.subTest(flags):
                self.build(*flags)
                self.assert_refused(*self.command(), naming=["rebuilt with other code"])
        self.write(self.tree / "src/magic.h", "enum { MAGIC = 71 };\n")
        for flags in ([], ["-isystem", self.tree / "src"]):
            self.build(*flags)
            self.assert_refused(*self.command(), naming=["rebuilt with other code"])


class Damage(CampaignCase):
    def setUp(self):
        super().setUp()
        self.write("seed", "!!")
        self.command = ["run", "--seed", 1, "--stdin", 4, "-i", "seed", "--resume", "-o", "out",
                        "-n", 40, "--", self.compile(MACHINE)]

    def test_results_without_their_database_are_left_alone(self):
        database = self.dir / "out/campaign.db"
        self.report(*self.command[:-3], 1, *self.command[-2:])
        early = database.read_bytes()
        self.report(*self.command, expect=1)
        whole, kept = database.read_bytes(), self.kept("out")
        for content, state in ((b"", "empty"), (whole[:1], "damaged"), (whole[:4096], "damaged"),
                               (whole[:-4096], "damaged"), (whole[:-1], "damaged"),
                               (bytes(len(whole)), "damaged"), (early, "older"), (None, "missing")):
            with self.subTest(state, size=content and len(content)):
                database.unlink() if content is None else database.write_bytes(content)
                self.assert_refused(*self.command, naming=[state, "-i out -o NEW"])
                self.assertEqual(self.kept("out"), kept)
                self.assertEqual(database.read_bytes() if database.exists() else None, content)
        report = self.report("run", "--stdin", 4, "-n", 1, "-i", "out", "-o", "new",
                             *self.command[-2:], expect=1)
        self.assertEqual([finding["signal"] for finding in report["findings"]], ["SIGABRT"])

    def test_a_campaign_that_was_killed_as_it_began_resumes(self):
        for folders in ((), ("tests", "findings")):
            self.write("out/campaign.db", "")
            for name in folders:
                os.mkdir(self.dir / "out" / name)
            self.report(*self.command, expect=1)
            shutil.rmtree(self.dir / "out")
