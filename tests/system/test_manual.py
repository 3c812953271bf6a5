"""What helps a user along: man pages, completion, colour and the doctor."""

import contextlib
import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import unittest

from support import BIN, Case

SHARE = BIN.parent / "share"
BASH = SHARE / "bash-completion/completions/pathsmith"


class Manual(Case):
    def verbs(self):
        section = self.pathsmith("--help").stdout.split("Verbs:")[1].split("\n\n")[0]
        return re.findall(r"^  (\w+)", section, re.M)

    def options(self, verb):
        text = self.pathsmith(verb, "--help").stdout
        return re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", text, re.M)

    def on_terminal(self, *command, typed="", **variables):
        ours, theirs = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
        output = b""
        with subprocess.Popen(["setsid", "--ctty", "--wait", *map(str, command)], cwd=self.dir,
                              stdin=theirs, stdout=theirs, stderr=theirs, env=environment):
            os.close(theirs)
            with contextlib.suppress(OSError):  # That is how a terminal ends.
                while True:
                    output += os.read(ours, 4096)
                    if typed and b"ready>" in output:
                        typed = typed[os.write(ours, typed.encode()):]
        os.close(ours)
        return output.decode()

    def complete(self, *words):
        script = (f". {shlex.quote(str(BASH))}; COMP_WORDS=(pathsmith {shlex.join(words)}); "
                  f'COMP_CWORD={len(words)}; _pathsmith; echo "${{COMPREPLY[@]}}"')
        return self.call("bash", "-c", script).stdout.split()

    @unittest.skipUnless(shutil.which("mandoc"), "there is no mandoc")
    def test_man_pages_are_sound_and_have_every_option(self):
        self.call("mandoc", "-T", "lint", "-W", "warning", *SHARE.glob("man/man1/*"))
        self.assertIn("doctor", self.verbs())
        for verb in self.verbs():
            page = self.call("mandoc", "-T", "ascii", SHARE / f"man/man1/pathsmith-{verb}.1").stdout
            for option in self.options(verb):
                self.assertIn(option, re.sub(".\b", "", page))

    def test_bash_completes_verbs_options_and_values(self):
        self.assertEqual(self.complete("le"), ["learn"])
        for verb in self.verbs():
            self.assertEqual(self.complete(verb, "--"), self.options(verb))
        self.assertEqual(self.complete("run", "-s", "c"), ["cfds", "cgs"])
        self.assertEqual(self.complete("learn", "--algorithm", "=", "p"), ["paper"])
        self.assertEqual(self.complete("export", "out", "--format", "lc"), ["lcov"])
        self.assertEqual(self.complete("run", "--", "./program", "--s"), [])

    @unittest.skipUnless(shutil.which("zsh"), "there is no zsh")
    def test_zsh_does_too(self):
        self.write(".zshrc", f"fpath=('{SHARE}/zsh/site-functions' $fpath); PS1='ready>'\n"
                             "autoload compinit; compinit -u -D; pathsmith() { echo \"<$*>\" }\n")
        self.write("weights.json", "")
        typed = "pathsmith lea\t--algo\tpap\t--heur\twei\t-- cat wei\t\nexit\n"
        self.assertIn("<learn --algorithm=paper --heuristic=weights.json -- cat weights.json>",
                      self.on_terminal("zsh", "-d", "-i", typed=typed, ZDOTDIR=str(self.dir)))

    def test_the_compiler_heeds_no_color(self):
        self.write("wrong.c", "int x = ;")
        self.assertNotIn("\033", self.on_terminal(BIN / "pathsmith-cc", "wrong.c", NO_COLOR="1"))

    def test_the_doctor_finds_this_machine_well(self):
        checks = {check["name"]: check["status"] for check in self.report("doctor")["checks"]}
        self.assertEqual(list(checks), ["compiler", "search", "confinement", "addresses", "mpi"])
        self.assertEqual((checks["compiler"], checks["search"]), ("ok", "ok"))

    def test_the_doctor_tells_of_weak_confinement(self):
        done = self.pathsmith("doctor", env={**os.environ, "PATHSMITH_WITHOUT": "landlock"})
        self.assertRegex(done.stdout, "confinement +warning .*Landlock")

    def test_the_doctor_tells_of_a_missing_compiler_in_colour_or_without(self):
        (self.dir / "bin").mkdir()
        alone = shutil.copy(BIN / "pathsmith", self.dir / "bin")
        first = json.loads(self.call(alone, "doctor", "--json", expect=2).stdout)["checks"][0]
        self.assertEqual((first["name"], first["status"]), ("compiler", "failed"))
        self.assertIn("\033[31mfailed", self.on_terminal(alone, "doctor"))
        self.assertNotIn("\033", self.on_terminal(alone, "doctor", NO_COLOR="1"))
