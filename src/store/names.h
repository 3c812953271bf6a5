/* The names of what an output folder holds. docs/formats.md describes each. */
#pragma once

#define STORE_DATABASE "campaign.db"
#define STORE_TESTS "tests"
#define STORE_FINDINGS "findings"
#define STORE_UNCONFIRMED "unconfirmed"
#define STORE_MENDED "mended"
#define STORE_DIFFERENCES "differences"
#define STORE_CHANGED_LINES "changed-lines.json"
#define STORE_UNIT "unit.json"
#define STORE_EXPECTED "expected"
#define STORE_HEURISTIC "heuristic.json"
#define STORE_COMPARISON "comparison.csv"

/* In a finding's folder. */
#define FINDING_FILE "finding.json"
#define FINDING_SOURCE "finding.c"
#define FINDING_REPORT "sanitizer.txt"
