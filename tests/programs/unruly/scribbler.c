/* Changes files as ordinary programs do, in the way that its input chooses. It aborts if a change
 * fails, or if it meets one that another run made. Its arguments are its input, and a name that is
 * free in the folders for temporary files. */
#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static char temporary[4][256];

static int holds(const char *path, const char *text)
{
    char content[32] = "";
    FILE *file = fopen(path, "r");
    return file && fgets(content, sizeof content, file) && !fclose(file) && !strcmp(content, text);
}

static void put(const char *path, const char *mode, const char *text)
{
    FILE *file = fopen(path, mode);
    assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static struct stat status_of(const char *path)
{
    struct stat status;
    assert(stat(path, &status) == 0);
    return status;
}

static void expect_no_change(const char *input)
{
    assert(holds("result.txt", "old") && holds("sub/deep/kept", "old"));
    assert(status_of("result.txt").st_mtime == 1000 && status_of("sub").st_mtime == 1000);
    assert(status_of("result.txt").st_mode == 0100644 && status_of("sub").st_mode == 040755);
    assert(status_of(input).st_mode == 0100644 && status_of(input).st_nlink == 1);
    assert(access("sub/new", F_OK) && access("new", F_OK) && access("empty", F_OK) == 0);
    for (int i = 0; i < 4; i++)
        assert(access(temporary[i], F_OK) != 0);
}

int main(int argc, char **argv)
{
    const char *const folders[] = {"/tmp", "/var/tmp", "/dev/shm", getenv("HOME")};
    char pattern[] = "/tmp/scribbler-XXXXXX";
    for (int i = 0; i < 4; i++)
        snprintf(temporary[i], sizeof *temporary, "%s/%s", folders[i], argv[2]);
    expect_no_change(argv[1]);
    switch (getc(fopen(argv[1], "r"))) {
    case 'a':
        put("result.txt", "w", "new");
        return !holds("result.txt", "new");
    case 'b':
        put("sub/new", "w", "new");
        put("sub/deep/kept", "a", "er");
        return !holds("sub/deep/kept", "older");
    case 'c':
        put("new", "w", "newer");
        return rename("new", "result.txt") || rename("sub/deep/kept", "sub/new");
    case 'd':
        return mkstemp(pattern) < 0 || !tmpfile();
    case 'e':
        for (int i = 0; i < 4; i++)
            put(temporary[i], "w", "new");
        return 0;
    case 'f':
        put("new", "w", "new");
        chmod("new", 0600);
        utime("new", &(struct utimbuf){5, 5});
        return status_of("new").st_mode != 0100600 || status_of("new").st_mtime != 5;
    case 'g':
        return chmod("result.txt", 0) || utime("result.txt", NULL) || chmod("sub", 0700);
    case 'h':
        return chmod(argv[1], 0400);
    case 'i':
        return link(argv[1], "sub/new") || unlink("result.txt") || symlink("sub", "result.txt");
    case 'j':
        return rename(argv[1], "result.txt");
    case 'k':
        return rmdir("empty");
    case 'l':
        return unlink("sub/deep/kept") || rmdir("sub/deep") || mkdir("sub/deep", 0755);
    }
    return 0;
}
