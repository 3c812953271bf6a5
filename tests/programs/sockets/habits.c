/* A server with the habit that its argument names. It traps if it gets a "!". */
#include <arpa/inet.h>
#include <assert.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static void serve(int fd, const char *habit)
{
    struct pollfd item = {fd, POLLIN | POLLOUT};
    while (!strcmp(habit, "polls-to-write") && poll(&item, 1, -1) && !(item.revents & POLLIN))
        usleep(1000);
    for (int count = 0, looks = 0; !strcmp(habit, "counts") && !count && looks < 100; looks++)
        ioctl(fd, FIONREAD, &count);
    if (!strcmp(habit, "prints-much")) {
        FILE *stream = fdopen(fd, "w");
        dup2(fileno(stream), 1);
        for (int i = 0; i < 10; i++)
            assert(fprintf(stream, "%50000d", i) + printf("%50000d", i) +
                   dprintf(fd, "%50000d", i));
    }
    char byte = 0;
    recv(fd, &byte, 1, strcmp(habit, "counts") ? 0 : MSG_DONTWAIT);
    if (byte == '!')
        __builtin_trap();
    close(fd);
}

int main(int argc, char **argv)
{
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    listen(fd, 1);
    if (!strcmp(argv[1], "drops-rights") && !getuid())
        assert(!setgid(65534) && !setuid(65534) && geteuid() == 65534 && setuid(0) && setegid(0));
    if (!strcmp(argv[1], "blocks-signals")) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
        for (int signal, worker = fork(); worker;)
            sigwait(&all, &signal);
    }
    for (;;)
        serve(accept(fd, NULL, NULL), argv[1]);
}
