#!/usr/bin/env python3
"""Runs packages' own test inputs with the checks of memory, and lists what is reported of them.

The builds have no sanitizer. Hangs and lack of memory are left out: some inputs are meant so.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import common
import subjects

SAMPLES = {
    "libpng": "contrib/**/*.png",
    "libxml2": "**/*.xml",
    "jansson": "test/suites/**/input",
    "cmark": "**/*.md",
    "libexif": "test/testdata/*.jpg",
    "libtasn1": "tests/*.der",
    "tiff": "test/images/*.tif*",
    "cjson": "tests/inputs/*",
    "sed": "testsuite/*.sed",
    "gawk": "test/*.awk",
}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("names", nargs="*", default=list(SAMPLES))
    options = parser.parse_args()
    total = 0
    for name in options.names:
        build = subjects.build(name, "pathsmith-cc", options.build)
        samples = sorted(build.tree.glob(SAMPLES[name]))
        with tempfile.TemporaryDirectory() as seeds:
            for number, sample in enumerate(samples):
                shutil.copyfile(sample, Path(seeds) / str(number))
            report = common.pathsmith(options.build, "run",
                                      ["-j", 1, "-n", 1, "-i", seeds, "--", *build.command()],
                                      build.workplace())
        alarms = [finding for finding in report["findings"] if finding["kind"] == "crash"]
        print(f"{name}: {report['executions']} runs of {len(samples)} inputs, {len(alarms)} alarms",
              *(f"  {alarm['location']}: {alarm['detail']}" for alarm in alarms),
              sep="\n", flush=True)
        total += len(alarms)
    sys.exit(1 if total else 0)


if __name__ == "__main__":
    main()
