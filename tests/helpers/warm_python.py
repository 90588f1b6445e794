"""A `python` that has imported NumPy already, which is most of what starting a reference costs.

A server imports it once, and forks for each request. The fork takes over the arguments, folder,
variables and pipes of a small client, which ends as the fork does.
"""

import inspect  # noqa: F401
import marshal
import os
import runpy
import signal
import socket
import sys
import threading
import traceback  # noqa: F401

import numpy  # noqa: F401

CLIENT = """#!{python} -SI
import _signal, _socket, marshal, os, sys

line = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0)
folder = os.getcwd()
os.chdir({home!r})  # the path of a socket must be short
line.connect("socket")
pipes = b"".join(n.to_bytes(4, sys.byteorder) for n in range(3))
line.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, pipes)])
line.sendall(marshal.dumps((sys.argv[2:], folder, dict(os.environ))))
os.close(0), os.close(1)
status = int(line.recv(16))
if status < 0:
    if -status != _signal.SIGKILL:
        _signal.signal(-status, _signal.SIG_DFL)
    os.kill(os.getpid(), -status)
os._exit(status)
"""


def serve(home):
    os.chdir(home)
    with open("python", "w") as client:
        client.write(CLIENT.format(python=sys.executable, home=home))
    os.chmod("python", 0o755)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.create_server("socket", family=socket.AF_UNIX) as server:
        print("ready", flush=True)
        while True:
            line = server.accept()[0]
            if os.fork() == 0:
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                server.close()
                return _supervise(line)
            line.close()


def _supervise(line):
    pipes = socket.recv_fds(line, 1, 3)[1]
    request = marshal.load(line.makefile("rb"))
    if (worker := os.fork()) == 0:
        line.close()
        return _become(pipes, *request)
    os.setpgid(worker, worker)
    for pipe in pipes:
        os.close(pipe)

    def end_with_the_client():
        line.recv(1)
        try:
            os.killpg(worker, 9)
        finally:
            os._exit(0)

    threading.Thread(target=end_with_the_client).start()
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    return line.sendall(b"%d" % status)


def _become(pipes, arguments, folder, variables):
    for number, pipe in enumerate(pipes):
        os.dup2(pipe, number)
        os.close(pipe)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv[:] = arguments
    sys.path[0] = os.path.dirname(arguments[0])
    runpy.run_path(arguments[0], run_name="__main__")


if __name__ == "__main__":
    serve(sys.argv[1])
