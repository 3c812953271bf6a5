"""Input is followed into other processes, and through the pipes and files that a program writes."""

import targets

HEADERS = [f"-include{name}.h" for name in
           ("fcntl", "pthread", "stdio", "stdlib", "string", "sys/mman", "sys/sendfile",
            "sys/socket", "sys/stat", "sys/wait", "unistd")]
TAKE = "unsigned word = 0; if (read(0, &word, 4) != 4) return 0;"


class ProcessCase(targets.TargetCase):
    def build(self, body, before="", cc=None):
        return self.compile(f"{before} int main(int argc, char **argv) {{ {body} }}", "-w",
                            *HEADERS, cc=cc)

    def campaign(self, program, *arguments, executions=12):
        return self.report("run", "--seed", 1, "-j", 1, "-n", executions, "--stdin", 8,
                           "--without", "mutation", "-o", f"out{len(list(self.dir.iterdir()))}",
                           "--", program, *arguments)

    def assert_solved(self, body, before="", arguments=()):
        report = self.campaign(self.build(body, before), *arguments, executions=30)
        [finding] = report["findings"]
        self.assertEqual(report["losses"], [])
        self.assert_aborts(finding["test"], self.build(body, before, cc="gcc"), arguments)


class Children(ProcessCase):
    def test_the_crash_of_a_child_is_the_finding_whatever_its_parent_does(self):
        program = self.build(TAKE + """
            int status;
            if (!fork())
                _exit(word == 48151623 ? *(volatile int *)0 : 0);
            wait(&status);
            if (WIFSIGNALED(status) && argc > 1)
                abort();""")
        for arguments in ([], ["then-abort"]):
            [finding] = self.campaign(program, *arguments)["findings"]
            self.assertEqual((finding["location"], finding["detail"], finding["in_child"]),
                             ("program.c:4", "null pointer; in a child process", True))
            self.pathsmith("replay", finding["test"], expect=1)

    def test_what_a_child_reads_and_sends_back_is_followed(self):
        self.assert_solved("""
            int ends[2];
            char line[16];
            pipe(ends);
            if (!fork()) {
                dup2(ends[1], 1);
                fputs("got ", stdout);
                for (int c; (c = getchar()) != EOF;)
                    putchar(c ^ 1);
                exit(0);
            }
            close(ends[1]);
            if (fgets(line, sizeof line, fdopen(ends[0], "r")) && !strncmp(line, "got magic", 9))
                abort();""")

    def test_what_a_parent_sends_to_a_waiting_child_is_followed(self):
        self.assert_solved(TAKE + """
            int ends[2], status;
            pipe(ends);
            if (!fork())
                _exit(read(ends[0], &word, 4) == 4 && word == 0x7e57ab1e);
            word *= 3;
            write(ends[1], &word, 4);
            wait(&status);
            if (status)
                abort();""")

    def test_input_and_arguments_are_followed_across_exec(self):
        self.assert_solved("""
            if (argc == 2)
                execve(argv[0], (char *[]){argv[0], "again", argv[1], NULL}, (char *[]){NULL});
            """ + TAKE + """
            if (word == 60221407 && !strcmp(argv[2], "go"))
                abort();""", arguments=["@arg:3"])

    def test_what_is_not_followed_is_a_loss(self):
        report = self.campaign(self.build(TAKE + """
            char text[16];
            FILE *file = tmpfile();
            fprintf(file, "%u", word);
            rewind(file);
            fgets(text, sizeof text, file);
            system("exit");"""), executions=2)
        self.assertCountEqual(
            [loss["site"].replace(f"{self.dir}/", "") for loss in report["losses"]],
            ["fprintf at program.c:4",
             "the start of a program that is not instrumented at program.c:7"])

    def test_so_is_what_passes_in_other_ways(self):
        shared = "unsigned *memory = mmap(0, 4, PROT_READ | PROT_WRITE, MAP_SHARED"
        for site, body in {
            "dprintf": 'dprintf(ends[1], "%c", getchar());',
            "sendfile": "sendfile(ends[1], 0, NULL, 4);",
            "sendmsg": TAKE + "socketpair(AF_UNIX, SOCK_STREAM, 0, ends); sendmsg(ends[1], "
            "&(struct msghdr){.msg_iov = &(struct iovec){&word, 4}, .msg_iovlen = 1}, 0);",
            "memory that is shared": shared + "| MAP_ANONYMOUS, -1, 0);"
            "if (!fork()) _exit(read(0, memory, 4)); wait(NULL);",
            "a shared mapping": f"ftruncate(ends[0] = fileno(tmpfile()), 4); {shared}, ends[0], 0);"
            "*memory = getchar();",
        }.items():
            with self.subTest(site):
                [loss] = self.campaign(self.build(
                    f"int ends[2], x; pipe(ends); {body} close(ends[1]); read(ends[0], &x, 4);"
                ), executions=2)["losses"]
                self.assertTrue(loss["site"].startswith(site), loss)

    def test_a_signal_from_its_parent_is_no_crash_of_a_child(self):
        program = self.build(TAKE + "int child = fork(); while (!child) pause();"
                             "kill(child, SIGABRT); wait(NULL);")
        self.assertEqual(self.campaign(program, executions=3)["findings"], [])


class Files(ProcessCase):
    def test_parts_of_a_file_are_followed(self):
        self.assert_solved(TAKE + """
            FILE *file = fopen("parts", "w");
            fputs("head", file);
            fputc(word >> 8, file);
            fwrite(&word, 4, 1, file);
            fclose(file);
            unsigned char back[9];
            const int fd = open("parts", O_RDWR);
            pwrite(fd, "H", 1, 5);
            if (read(fd, back, 9) == 9 && back[4] == 77 && back[7] == 91 && back[8] == 200)
                abort();""")

    def test_a_whole_copy_has_the_length_of_the_input(self):
        self.assert_solved("""
            char data[8];
            struct stat status;
            const int fd = creat("copy", 0600);
            write(fd, data, read(0, data, sizeof data));
            close(fd);
            stat("copy", &status);
            if (status.st_size == 5 && getc(fopen("copy", "r")) == 'Z')
                abort();""")


class Sleeps(ProcessCase):
    def test_threads_wake_in_order_and_soon(self):
        program = self.build(TAKE + """
            pthread_t late, early;
            pthread_create(&late, NULL, nap, (void *)9);
            pthread_create(&early, NULL, nap, (void *)3);
            pthread_join(late, NULL);
            if (word == 4242 && last == 9)
                abort();""", """static long last;
            static void *nap(void *seconds) { sleep((long)seconds); last = (long)seconds; }""")
        report = self.report("run", "--seed", 1, "-j", 1, "-n", 4, "-s", "dfs", "--stdin", 4,
                             "--timeout", "400ms", "--", program)
        self.assertEqual([finding["signal"] for finding in report["findings"]], ["SIGABRT"])
