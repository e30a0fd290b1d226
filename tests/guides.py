"""Following a guide of `docs/guides` in the current folder, as its reader does."""

import contextlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

from markdown_it import MarkdownIt

from tests.cli.command import Result, callgauge

FOLDER = Path(__file__).parents[1] / "docs" / "guides"


def blocks(name):
    """The language and text of each block of code."""
    tokens = MarkdownIt().parse((FOLDER / f"{name}.md").read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


class Reader:
    """Takes a guide's commands in order. A block that opens with `# PATH` is saved as that file."""

    def __init__(self, name):
        self.steps = []
        for language, text in blocks(name):
            if language == "sh":
                self.steps += [(shlex.split(line), []) for line in text.splitlines()]
            elif language == "text":
                self.steps[-1][1].extend(text.splitlines())
            else:
                file = Path(text.splitlines()[0].removeprefix("# "))
                file.parent.mkdir(exist_ok=True)
                file.write_text(text, encoding="utf-8")

    def take(self, start):
        """The next command, which starts with these words, and the output that the guide shows."""
        words, shown = self.steps.pop(0)
        assert words[: len(start.split())] == start.split(), words
        return words, shown

    def run(self, start, status=0):
        words, shown = self.take(start)
        if words[0] == "python":
            done = subprocess.run([sys.executable, *words[1:]], capture_output=True, text=True)
            result = Result(done.returncode, done.stdout, done.stderr)
        else:
            result = callgauge(*words[1:])
        assert result.status == status, result.out + result.err
        assert all(line in result.out for line in shown), result.out
        return result

    @contextlib.contextmanager
    def serve(self, start):
        """Yields the address of the page. Its port is any free one."""
        command = [sys.executable, "-m", *self.take(start)[0], "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            try:
                yield re.search(rb"http://\S+", process.stdout.readline())[0].decode()
            finally:
                process.terminate()


def keep_only(fault, script):
    """Delete the other faults from a saved test's `replay.yaml`."""
    lines = script.read_text(encoding="utf-8").splitlines(keepends=True)
    kept = [line for line in lines if not re.search(rf"end: [\d.]+, kind: (?!{fault})", line)]
    script.write_text("".join(kept), encoding="utf-8")
