"""The linter's check that dependencies point one way."""
import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/circles.py"


class Circles(unittest.TestCase):
    def circle_in(self, files):
        """The members of the circle that the script names in a tree of these files."""
        with tempfile.TemporaryDirectory() as root:
            for name, text in files.items():
                path = Path(root, name)
                path.parent.mkdir(exist_ok=True)
                path.write_text(text)
            result = subprocess.run([SCRIPT, root], capture_output=True, text=True)
        self.assertEqual(result.returncode, 1 if result.stderr else 0)
        return set(result.stderr.partition(":")[2].replace(",", " ").split())

    def test_a_file_may_include_its_own_header(self):
        self.assertEqual(self.circle_in({"a/x.h": "void x(void);\n", "a/y.h": "",
                                         "a/x.c": '#include "a/x.h"\n#include "a/y.h"\n'}), set())

    def test_a_file_and_its_header_are_one(self):
        self.assertEqual(self.circle_in({"a/x.c": '#include "a/y.h"\n', "a/x.h": "",
                                         "a/y.h": '#include "a/x.h"\n'}), {"a/x", "a/y"})

    def test_a_header_depends_on_the_file_that_defines_its_function(self):
        self.assertEqual(self.circle_in({
            "a/x.h": "__attribute__((cold)) _Noreturn void stop(int why);\n",
            "a/y.c": '#include "a/x.h"\n\nvoid stop(int why)\n{\n}\n'}), {"a/x", "a/y"})

    def test_folders_can_form_a_circle_that_their_files_do_not(self):
        self.assertEqual(self.circle_in({"a/x.c": '#include "b/x.h"\n', "b/x.h": "", "a/y.h": "",
                                         "b/y.c": '#include "a/y.h"\n'}), {"a", "b"})
