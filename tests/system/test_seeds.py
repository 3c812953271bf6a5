"""What -i and --sync make of the files that people really have."""

import contextlib
import os
import signal
import time
from pathlib import Path

from campaigns import CampaignCase
from support import BIN

MARKED = """#include <crest.h>
    #include <stdlib.h>
    int main(void) {
        int a, b;
        CREST_int(a);
        CREST_int(b);
        if (a == 1234 && b == -5)
            abort();
    }"""


def open_files(pid):
    for fd in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):  # It may be closed meanwhile.
            yield fd.readlink()


class Seeds(CampaignCase):
    def test_special_files_are_skipped_with_a_word(self):
        self.write("seeds/crash", "!!")
        (self.dir / "seeds/test").mkdir()
        os.mkfifo(self.dir / "seeds/pipe")
        os.mkfifo(self.dir / "seeds/test/stdin")
        links = {"dangling": "nowhere", "circle": "circle", "up": ".", "zero": "/dev/zero"}
        for name, target in links.items():
            (self.dir / "seeds" / name).symlink_to(target)
        done = self.pathsmith("run", "--stdin", 2, "-n", 1, "-i", "seeds", "--", self.machine(),
                              expect=1)
        for name in ("pipe", "test/stdin", *links):
            self.assertEqual(done.stderr.count(f"seeds/{name} is skipped"), 1, done.stderr)

    def test_a_pipe_that_is_named_itself_is_read_until_a_signal(self):
        command = ["run", "--stdin", 2, "-n", 1, "-i"]
        program = self.machine()
        self.pathsmith(*command, "/dev/stdin", "-o", "out", "--", program, input="!!", expect=1)
        os.mkfifo(self.dir / "pipe")
        process = self.start_command([BIN / "pathsmith", *command, "pipe", "--", program],
                                     os.environ)
        while process.poll() is None and not any(
                (self.dir / "pipe").resolve() == target for target in open_files(process.pid)):
            time.sleep(0.005)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), 2)

    def test_so_are_those_in_a_queue_of_a_fuzzer(self):
        self.write("sync/afl/queue/id:2", "12")
        os.mkfifo(self.dir / "sync/afl/queue/id:0")
        (self.dir / "sync/afl/queue/id:1").symlink_to("nowhere")
        done = self.pathsmith("run", "--stdin", 8, "-n", 50, "--sync", "sync", "--json", "--",
                              self.machine(), expect=(0, 1))
        self.assertIn('"imported": 1', done.stdout)
        self.assertEqual(done.stderr.count("is skipped"), 2)

    def test_a_list_for_marked_variables_may_have_any_name(self):
        program = self.compile(MARKED)
        for number, name in enumerate(("input", "s.txt", "S.INPUT", "folder/input.3")):
            self.write(name, "\ufeff1234\r\n-5\r\n")
            self.pathsmith("run", "-n", 1, "-s", "dfs", "-i", name.partition("/")[0], "-o", number,
                           "--", program, expect=1)

    def test_what_is_no_list_stays_raw(self):
        program = self.compile(MARKED)
        self.write("input", (1234).to_bytes(4, "little") + (-5).to_bytes(4, "little", signed=True))
        done = self.pathsmith("run", "-n", 1, "-s", "dfs", "-i", "input", "--", program, expect=1)
        self.assertIn("input is taken as raw bytes", done.stderr)
        self.write("S.INPUT", "12")
        self.pathsmith("run", "--stdin", 2, "-n", 1, "-i", "S.INPUT", "-o", "out", "--",
                       self.machine())
        self.assertEqual(self.kept("out")["tests/000001/stdin"], b"12")
