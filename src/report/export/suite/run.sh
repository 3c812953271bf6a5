#!/bin/sh
# A regression suite that Pathsmith generated.
#
# Usage: run.sh [--update] PROGRAM [TEST...]
#
# Runs each folder of tests/ in a fresh copy of files/, and compares the exit status and the output
# with expected/. --update makes what PROGRAM does now the expected behaviour instead.
# The program's arguments are in settings.sh, or in the file that expected/TEST/settings names.
# Exit status: 0 all passed, 1 some failed, 2 error.
#
# The inputs are not confined, and do whatever the program lets an input do. WRAPPER may name a
# command to run the program under, such as a sandbox or valgrind. The program sees only the
# variables that settings.sh names, and those whose names are in PASS_ENV.
set -u

fail() {
    printf 'run.sh: %s\n' "$1" >&2
    exit 2
}

update=false
if [ "${1-}" = --update ]; then
    update=true
    shift
fi
[ $# -gt 0 ] || fail "no program was given; write: run.sh [--update] PROGRAM [TEST...]"
case $1 in
*/*) program=$1 ;;
*) program=$(command -v -- "$1") || program=$1 ;;
esac
case $program in /*) ;; *) program=$PWD/$program ;; esac
if [ ! -f "$program" ] || [ ! -x "$program" ]; then
    fail "$1 is not a program; build it first"
fi
shift

suite=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2

# env would take a program whose name has "=" for a variable, and run its first argument. So env
# runs nice, which takes any name. Both it and WRAPPER are found now: a test may set PATH.
nice=$(command -v nice) || fail "there is no nice; install coreutils"
read -r wrapper wrapper_arguments << END
${WRAPPER-}
END
if [ -n "$wrapper" ]; then
    wrapper=$(command -v -- "$wrapper") || fail "WRAPPER names no command; correct it"
    case $wrapper in /*) ;; */*) wrapper=$PWD/$wrapper ;; esac
fi

# The tests run in another folder, where a relative path would lead astray.
if [ -n "${LD_LIBRARY_PATH-}" ]; then
    rest=$LD_LIBRARY_PATH: LD_LIBRARY_PATH=
    while [ -n "$rest" ]; do
        folder=${rest%%:*} rest=${rest#*:}
        case $folder in /* | '$'*) ;; *) folder=$PWD/$folder ;; esac
        LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$folder
    done
fi

scratch=$(mktemp -d) || exit 2
trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT TERM

# Sets `value` to a file's content, with the newlines at its end.
read_value() {
    value=$(cat "$1" && echo .)
    value=${value%.}
}

# Runs the test in the folder $test, and leaves what it did in the new folder $result. The arguments
# name those of our variables that the program gets.
run() (
    work=$result/run/$name.work
    mkdir -p "$work" && cd "$work" && ln -s "$program" "../$name" || exit
    if [ -d "$suite/files" ]; then cp -RL "$suite/files/." . || exit; fi
    add_fixtures || exit
    for variable; do
        shift
        if value=$(printenv -- "$variable" && echo .); then set -- "$@" "$variable=${value%?.}"; fi
    done
    input=/dev/null count=0 preload=
    while [ $((count += 1)) -lt 32 ]; do unset "arg$count"; done
    set -- TERM=screen "$@" LC_ALL=C TMPDIR="$PWD" PWD="$PWD" PATHSMITH_OBSERVE=1 \
        PATHSMITH_VARIABLES="$test/variables" \
        ${most_variables:+PATHSMITH_VARIABLES_LIMIT="$most_variables"}
    for file in "$test"/*; do
        case ${file##*/} in
        stdin) input=$file ;;
        file) cp "$file" pathsmith-input ;;
        file.*) cp "$file" "./${file##*/file.}" ;;
        socket) preload="$preload libpathsmith-peer.so" && set -- "$@" PATHSMITH_PEER="$test" ;;
        failures) preload="$preload libpathsmith-failures.so" && set -- "$@" PATHSMITH_FAILURES="$file" ;;
        arg[0-9] | arg[0-9][0-9]) read_value "$file" && eval "${file##*/}=\$value" ;;
        env.*) read_value "$file" && set -- "$@" "${file##*/env.}=$value" ;;
        esac
    done
    [ -z "$preload" ] || set -- "$@" LD_PRELOAD="${LD_PRELOAD-}$preload" \
        LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$suite/support" \
        ASAN_OPTIONS="verify_asan_link_order=0:${ASAN_OPTIONS-}"
    limit=
    if command -v timeout > /dev/null; then limit="timeout $seconds"; fi
    # shellcheck disable=SC2086 # These two are lists of words.
    with_arguments $limit env -i -- "$@" "$nice" -n 0 ${wrapper:+"$wrapper"} $wrapper_arguments \
        "../$name" < "$input" > "$result/stdout" 2> "$result/stderr"
    echo $? > "$result/status"
)

# True if the loader or a wrapper ended the run in the folder $2, of test $1.
never_started() {
    ! cmp -s "$suite/expected/$1/status" "$2/status" && case $(cat "$2/status") in
    126 | 127) true ;;
    1) head -n 1 "$2/stderr" | grep -q "' not found (required by " ;;
    *) false ;;
    esac
}

# Goes through what is expected of test $1, against the folder $2. A stream that varies has no file.
judge() {
    verdict=0
    for part in status stdout stderr; do
        expected=$suite/expected/$1/$part
        if [ "$part" != status ] && [ ! -f "$expected" ] || cmp -s "$expected" "$2/$part"; then
            continue
        elif $update; then
            cp "$2/$part" "$expected" || exit 2
            echo "UPDATED $1: $part"
        else
            echo "FAIL $1: $part differs"
            diff -a "$expected" "$2/$part" | head -n 10 | LC_ALL=C tr -c '\n -~' '?'
            verdict=1
        fi
    done
    return $verdict
}

[ $# -gt 0 ] || set -- "$suite"/tests/*
failed=0 count=0
for number; do
    number=${number%/}
    number=${number##*/}
    count=$((count + 1))
    test=$suite/tests/$number result=$scratch/$count
    [ -d "$test" ] || fail "there is no test $number; name a folder of tests/"
    settings=settings.sh name='' seconds='' most_variables=''
    if [ -f "$suite/expected/$number/settings" ]; then
        settings=$(tr -d '\r' < "$suite/expected/$number/settings")
    fi
    # shellcheck source=/dev/null
    . "$suite/$settings"
    # shellcheck disable=SC2086 # These are names.
    with_variables run ASAN_OPTIONS UBSAN_OPTIONS ${PASS_ENV-} ||
        fail "the files of test $number cannot be copied; see add_fixtures in $settings"
    if never_started "$number" "$result"; then
        fail "$program did not start: $(head -n 1 "$result/stderr" | LC_ALL=C tr -c '\n -~' '?')"
    fi
    judge "$number" "$result" || failed=$((failed + 1))
done
echo "$((count - failed)) of $count tests passed"
[ $failed = 0 ]
