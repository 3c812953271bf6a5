# A GitHub Actions workflow that tests each pull request and each push to main. Copy test-change.sh
# to .github/, and give it your own build command and program below.
# The repository's variable PATHSMITH_DEB is the address of a package that `make deb` made on Debian 12.
name: Pathsmith
on:
  push:
    branches: [main]
  pull_request:

jobs:
  change:
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      contents: read
      security-events: write
    steps:
      - name: Install Pathsmith
        env:
          PATHSMITH_DEB: ${{ vars.PATHSMITH_DEB }}
        run: |
          apt-get update && apt-get install -y curl ca-certificates git cmake make
          curl --fail --location --output /tmp/pathsmith.deb "$PATHSMITH_DEB"
          apt-get install -y /tmp/pathsmith.deb
          git config --global --add safe.directory '*'
          pathsmith doctor

      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # For the old build.
          submodules: recursive

      # A pull request starts from its own last corpus, or else from that of main.
      - uses: actions/cache/restore@v4
        with:
          path: .pathsmith
          key: pathsmith-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: pathsmith-

      - name: Build both, and test the change
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: .github/test-change.sh "$BASE" 'cmake -B build && cmake --build build' build/parser @@

      - if: always() && hashFiles('pathsmith-results/summary.md') != ''
        run: cat pathsmith-results/summary.md >> "$GITHUB_STEP_SUMMARY"

      - if: always() && hashFiles('pathsmith-results/findings.sarif') != ''
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: pathsmith-results/findings.sarif

      - if: always() && hashFiles('.pathsmith/**') != ''
        uses: actions/cache/save@v4
        with:
          path: .pathsmith
          key: pathsmith-${{ github.run_id }}-${{ github.run_attempt }}

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: pathsmith
          path: pathsmith-results
