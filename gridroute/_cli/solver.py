"""Running someone's solver, with bounds on its time and its output."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, Literal

from .._errors import InvalidInputError

MAX_OUTPUT = 64 * 2**20
_GLANCE = 0.01  # Seconds between looks at the size of the output.


@dataclass(frozen=True)
class Run:
    """How a solver ended. ``stopped`` says why it was killed, if it was."""

    stopped: Literal["timeout", "flood"] | None
    status: int
    seconds: float
    output: bytes
    last_complaint: str


def command_of(text: str) -> list[str]:
    """The words of a command. On Windows a backslash parts folders, and escapes nothing."""
    is_windows = sys.platform == "win32"
    try:
        words = shlex.split(text, posix=not is_windows)
    except ValueError as error:
        raise InvalidInputError(f"--solver cannot be split into words: {error}") from None
    if is_windows:
        words = [word[1:-1] if word[0] == word[-1] == '"' else word for word in words]
    for command in words, [text]:  # A path with spaces in it may have lost its quotes to the shell.
        if command and shutil.which(command[0]):
            return command
    raise InvalidInputError(
        f"--solver names no program that can be run: {text!r}; "
        "write ./lem-in for one in this folder"
    )


def run_solver(command: list[str], map_path: str, timeout: float) -> Run:
    """Give the solver the map on standard input, or its path in place of ``{}``."""
    arguments = [word.replace("{}", map_path) for word in command]
    takes_path = any("{}" in word for word in command)
    # Files, unlike pipes, never block a solver that writes before it has read.
    with (
        open(os.devnull if takes_path else map_path, "rb") as given,
        TemporaryFile() as out,
        TemporaryFile() as err,
    ):
        began = time.monotonic()
        process = subprocess.Popen(
            arguments, stdin=given, stdout=out, stderr=err, start_new_session=True
        )
        try:
            stopped = _watch(process, [out, err], began + timeout)
            seconds = time.monotonic() - began
        finally:
            _kill_all(process)
        out.seek(0)
        output = b"" if stopped else out.read(MAX_OUTPUT)
        return Run(stopped, process.returncode, seconds, output, _last_line(err))


def _watch(
    process: subprocess.Popen[bytes], files: list[IO[bytes]], deadline: float
) -> Literal["timeout", "flood"] | None:
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GLANCE)
        if sum(map(_size, files)) > MAX_OUTPUT:
            return "flood"
        if process.returncode is not None:
            return None
        if time.monotonic() > deadline:
            return "timeout"


def _kill_all(process: subprocess.Popen[bytes]) -> None:
    """End the solver, and whatever it has started."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _last_line(file: IO[bytes]) -> str:
    file.seek(max(0, _size(file) - 200))
    return file.read(200).decode(errors="replace").strip().rpartition("\n")[2]
