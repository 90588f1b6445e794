"""A `python` that has done its imports already, which are most of what starting a reference costs.

A server imports NumPy and golden-guard's child once, and forks for each request. The fork takes
over the arguments, folder, variables and streams of a small client, which ends as the fork does.
"""

import gc
import importlib
import os
import runpy
import select
import signal
import socket
import sys
from contextlib import suppress


def preload(script):
    """Import what the child does before it is told of a project. The rest it imports itself."""
    child = runpy.run_path(script)
    child["_load_package"]()
    importlib.import_module(f"{child['_PACKAGE']}.service")
    gc.freeze()


def serve():
    """Return only in a fork, with its request. The server exits when its standard input closes."""
    server, clients = socket.create_server("socket", family=socket.AF_UNIX), {}
    endings, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.fileno())
    signal.signal(signal.SIGCHLD, lambda *_: None)
    print("ready", flush=True)
    while True:
        ready = select.select([sys.stdin, server, endings, *clients.values()], [], [])[0]
        for fork in [fork for fork, line in clients.items() if line in ready]:
            with suppress(ProcessLookupError):  # Its client has been killed.
                os.killpg(fork, signal.SIGKILL)
            clients.pop(fork).close()
        if endings in ready:
            endings.recv(4096)
            _report_endings(clients)
        if sys.stdin in ready:
            sys.exit()
        if server in ready:
            line = server.accept()[0]
            streams = socket.recv_fds(line, 1, 3)[1]
            if request := _request(line):
                clients[fork := os.fork()] = line
                with suppress(ProcessLookupError):
                    os.setpgid(fork, fork)
                if fork == 0:
                    signal.set_wakeup_fd(-1)
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    for each in (server, endings, bell, *clients.values()):
                        each.close()
                    return streams, *request
            for stream in streams:
                os.close(stream)


def _request(line):
    """Return the folder, the arguments and the variables, or None if the client has been killed."""
    with suppress(ValueError, OSError), line.makefile("rb") as file:
        (folder,), arguments, variables = (
            os.fsdecode(file.read(int(file.readline()))).split("\0")[:-1] for _ in range(3)
        )
        return folder, arguments, dict(variable.split("=", 1) for variable in variables)


def _report_endings(clients):
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            fork, status = ended[0], os.waitstatus_to_exitcode(ended[1])
            with suppress(ProcessLookupError):  # What it has started ends with it.
                os.killpg(fork, signal.SIGKILL)
            if line := clients.pop(fork, None):
                with line, suppress(OSError):
                    line.sendall(status.to_bytes(4, sys.byteorder, signed=True))


def become(streams, folder, arguments, variables):
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv[:] = arguments
    sys.path[0] = os.path.dirname(arguments[0])
    runpy.run_path(arguments[0], run_name="__main__")


if __name__ == "__main__":
    preload(sys.argv[1])
    become(*serve())
