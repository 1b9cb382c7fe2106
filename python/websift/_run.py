"""Runs the binary: Python values become its arguments, and its messages exceptions and warnings."""

from __future__ import annotations

import json
import logging
import os
import subprocess
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

Row = dict[str, Any]

log = logging.getLogger("websift")


class Error(Exception):
    """A job failed. `rows` holds what it gave all the same, such as the rows of the pages that could be read."""

    def __init__(self, message: str, rows: Iterable[Row] = ()) -> None:
        super().__init__(message)
        self.rows = list(rows)


class PageWarning(UserWarning):
    """Something was not found or was passed over, and the result is still of use."""


@dataclass(frozen=True)
class Page:
    """A page that you already hold. Its links are resolved against `url`, which also names it."""

    content: str | bytes
    url: str | None = None


Input = Union[str, bytes, "os.PathLike[str]", Page]
Inputs = Union[Input, Iterable[Input]]


def binary() -> str:
    """The path of the websift program: $WEBSIFT_BINARY, or the one that was installed with this package."""
    if named := os.environ.get("WEBSIFT_BINARY"):
        return named
    name = "websift.exe" if os.name == "nt" else "websift"
    scripts = "Scripts" if os.name == "nt" else "bin"
    # Beside the package for a prefix or a user's site, or in it for `pip install --target`.
    folders = [parent / scripts for parent in list(Path(__file__).resolve().parents)[1:5]]
    for folder in [*folders, Path(sysconfig.get_path("scripts"))]:
        if (folder / name).is_file():
            return str(folder / name)
    raise Error("the websift program is missing: install the package again, or set WEBSIFT_BINARY")


class Call:
    """One run of a command, with a folder for what must be handed over in files."""

    def __init__(self, command: str, folder: str) -> None:
        self.arguments = [command]
        self.folder = Path(folder)
        self.names: dict[str, str] = {}  # of held pages, by their files
        self.files = 0

    def file(self, suffix: str, content: str | bytes) -> str:
        self.files += 1
        path = self.folder / f"{self.files}{suffix}"
        # The byte-order mark overrules an encoding that the text still declares.
        path.write_bytes(content.encode("utf-8-sig", "replace") if isinstance(content, str) else content)
        return str(path)

    def options(self, options: Mapping[str, object]) -> None:
        for name, value in options.items():
            flag = "--" + name.replace("_", "-")
            for one in value if isinstance(value, (list, tuple)) else [value]:
                if one is True:
                    self.arguments.append(flag)
                elif one is not None and one is not False:
                    self.arguments.append(f"{flag}={one}")

    def inputs(self, inputs: Inputs) -> list[str]:
        """Returns what to name on the command line for each."""
        given = [inputs] if isinstance(inputs, (str, bytes, os.PathLike, Page)) else list(inputs)
        if not given:
            raise ValueError("there is no input")
        return [self.input(one, number) for number, one in enumerate(given, 1)]

    def input(self, given: Input, number: int) -> str:
        if isinstance(given, bytes) or isinstance(given, str) and given.lstrip("\ufeff \t\r\n")[:1] in ("<", "{", ""):
            given = Page(given)
        if not isinstance(given, Page):
            return os.fspath(given)
        if given.url is None:
            path = self.file(".html", given.content)
            self.names[path] = f"page {number}"
            return path
        body = given.content.encode("utf-8-sig", "replace") if isinstance(given.content, str) else given.content
        if any(character in given.url for character in "\r\n"):
            raise ValueError(f"{given.url!r} is no address")
        head = f"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: {given.url}\r\nContent-Length: {len(body)}\r\n\r\n"
        return self.file(".warc", head.encode() + body + b"\r\n\r\n")

    def run(self, *operands: str, inputs: list[str] | None = None) -> tuple[str, str | None]:
        """Returns the output, and the message of a failure."""
        names = inputs or []
        if sum(map(len, names)) > 16_000:  # Windows takes twice as much
            names = ["@" + self.file(".txt", "\n".join(name if "://" in name else os.path.abspath(name) for name in names))]
        done = subprocess.run([binary(), *self.arguments, "--", *operands, *names], stdin=subprocess.DEVNULL, capture_output=True)
        said = done.stderr.decode("utf-8", "replace")
        for path, name in self.names.items():
            said = said.replace(path, name)
        if done.returncode not in (0, 1):
            return done.stdout.decode(), said.replace("websift: ", "").strip() or f"websift ended with status {done.returncode}"
        for line in said.splitlines():
            if line.startswith("websift: "):
                warnings.warn(line.removeprefix("websift: ").removeprefix("warning: "), PageWarning, stacklevel=caller_level())
            elif line:
                log.info("%s", line)
        return done.stdout.decode(), None

    def rows(self, *operands: str, inputs: list[str] | None = None) -> list[Row]:
        self.arguments.append("--format=jsonl")
        output, failure = self.run(*operands, inputs=inputs)
        # Not splitlines, which also cuts at separators that JSON leaves in a string.
        rows = [flat(json.loads(line)) for line in output.split("\n")[:-1]]
        for row in rows:
            if "source" in row:
                row["source"] = self.names.get(row["source"], row["source"])
        if failure:
            raise Error(failure, rows)
        return rows


def flat(row: Row, prefix: str = "") -> Row:
    """{"price": {"amount": 1}} becomes {"price.amount": 1}. What `data`, `old` and `new` hold stays whole."""
    cells: Row = {}
    for key, value in row.items():
        if isinstance(value, dict) and (prefix or key not in ("data", "old", "new")):
            cells.update(flat(value, f"{prefix}{key}."))
        else:
            cells[prefix + key] = value
    return cells


def caller_level() -> int:
    """The stacklevel that lays a warning at the first line outside this package."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level
