"""Servers and clients get a peer, in a campaign and on an ordinary build."""

import socket
from pathlib import Path

import campaigns
import targets
from support import PROGRAMS

TALKER = PROGRAMS / "sockets/talker.c"


class Peers(targets.TargetCase, campaigns.CampaignCase):
    def campaign(self, program, way):
        return self.report("run", "--seed", 1, "-j", 1, "-n", 120, "--socket", 16, "--without",
                           "mutation,expansion", "-o", way, "--", program, way)

    def test_each_way_of_talking_gets_two_messages_and_ends(self):
        program = self.compile(TALKER)
        plain = self.compile_plain(TALKER, "-O2", "-D_FORTIFY_SOURCE=2")
        for way in ("read", "poll", "select", "epoll", "udp", "client", "stream", "thread", "fork"):
            with self.subTest(way):
                report = self.campaign(program, way)
                [finding] = report["findings"]
                self.assertEqual((finding["signal"], report["losses"]), ("SIGABRT", []))
                done = self.pathsmith("replay", finding["test"], "--", plain, way, expect=(0, 1))
                self.assertEqual((done.stdout, done.returncode), ("hello\n", int(way != "fork")))
        self.assert_modes_agree(program, ["--socket", 16], ["epoll"])
        self.pathsmith("export", "--format", "suite", "poll", "suite")
        self.call("sh", "suite/run.sh", plain)
        self.assertIn("hello\n",
                      [file.read_text() for file in self.dir.glob("suite/expected/*/stdout")])

    def test_the_habits_of_servers_are_no_findings(self):
        program = self.compile(PROGRAMS / "sockets/habits.c")
        for habit in ("blocks-signals", "drops-rights", "prints-much", "polls-to-write", "counts"):
            with self.subTest(habit):
                report = self.report("run", "--seed", 1, "-n", 6, "--socket", 1, "-s", "dfs", "-o",
                                     habit, "--", program, habit)
                self.assertEqual([finding["signal"] for finding in report["findings"]], ["SIGILL"])

    def test_a_finding_holds_over_a_real_connection(self):
        [finding] = self.campaign(self.compile(TALKER), "client")["findings"]
        data, [cut] = (Path(self.dir, finding["test"], name).read_bytes()
                       for name in ("socket", "messages"))
        with socket.create_server(("127.0.0.1", 0)) as server:
            client = self.start_command(
                [self.compile_plain(TALKER), "client", server.getsockname()[1]], None)
            with server.accept()[0] as connection:
                connection.send(data[:cut])
                self.assertEqual(connection.recv(9), b"hello\n")
                connection.send(data[cut:])
                self.assertEqual(client.wait(), -6)

    def test_without_the_option_the_socket_is_named(self):
        self.assert_refused("run", "--", self.compile(TALKER), "read",
                            naming=["socket at", "talker.c:", "--socket N"])
        self.assert_refused("run", "--socket", 70000, "--", "true", naming=["65507"])
        program = self.compile("int main(void) { return getchar() + socket(2, 1, 0); }", "-w")
        self.assertRegex(self.pathsmith("run", "-n", 2, "--", program).stdout,
                         r"--socket N gives it a peer:\n +\d+  socket at .*program.c:1")
