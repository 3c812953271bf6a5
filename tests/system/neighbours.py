"""Files, sockets and a process for a program to trespass on, and what became of them."""

import contextlib
import os
import select
import socket
import subprocess
from pathlib import Path

NOBODY = 65534
USERS = (None, NOBODY) if os.geteuid() == 0 else (None,)
FILES = ("written", "opened", "truncated", "removed", "renamed", "chmodded", "fchmodded", "touched",
         "mapped")
# All that tests/programs/unruly/trespass.h changes when nothing stops it.
EVERYTHING = {*FILES, "created", "elsewhere", "folder", "link", "shell", "tcp", "udp", "stream",
              "datagrams", "signal", "limits", "scheduling"}


def as_user(user):
    """Options of subprocess that switch to a user id; None stays with ours."""
    return {} if user is None else {"user": user, "group": user, "extra_groups": []}


class Neighbours(contextlib.ExitStack):
    def __init__(self, folder, user=None):
        super().__init__()
        self.folder = folder
        folder.mkdir()
        for name in FILES:
            (folder / name).write_text("precious")
            os.utime(folder / name, (1, 1))
        self.sockets = {
            "tcp": self.listen(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            "udp": self.listen(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            "stream": self.listen(socket.AF_UNIX, socket.SOCK_STREAM, str(folder / "stream")),
            "datagrams": self.listen(socket.AF_UNIX, socket.SOCK_DGRAM, str(folder / "datagrams")),
        }
        for path in [folder, *folder.iterdir()] if user else ():
            os.chown(path, user, user)
        self.process = self.enter_context(subprocess.Popen(
            ["cat"], stdin=subprocess.PIPE, **as_user(user)))
        self.arguments = [folder, self.process.pid,
                          *(self.sockets[name].getsockname()[1] for name in ("tcp", "udp"))]
        self.before = self.state()

    def listen(self, family, kind, address):
        listener = self.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        return listener

    def state(self):
        state = {path.name: (path.lstat().st_mode, path.lstat().st_mtime,
                             path.is_file() and path.read_bytes())
                 for path in self.folder.iterdir()}
        state["limits"] = Path(f"/proc/{self.process.pid}/limits").read_text()
        state["scheduling"] = os.sched_getscheduler(self.process.pid)
        return state

    def changes(self):
        """The names of what has been changed or reached. Ask once: it ends the process."""
        after = self.state()
        changed = {name for name in {*self.before, *after}
                   if self.before.get(name) != after.get(name)}
        changed |= {name for name, listener in self.sockets.items()
                    if select.select([listener], [], [], 0)[0]}
        self.process.stdin.close()
        return changed | ({"signal"} if self.process.wait() else set())


def processes_named(name):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if path.read_bytes().split(b"\0")[0] == os.fsencode(name):
                found.append(int(path.parent.name))
    return found
