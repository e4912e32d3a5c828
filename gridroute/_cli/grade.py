"""The command ``grade``."""

import argparse
import json
import pathlib
from collections import Counter
from dataclasses import asdict, dataclass

from .._crowds.lemin.judge import FALSE_ERROR, Trial, Verdict
from .._crowds.lemin.transcript import output_lines
from .._errors import InvalidInputError, ParseError, printable
from .._world.readers.text import read_source
from .common import NO_ROUTE, SUCCESS, AddParser, add_farm_options, command
from .solver import MAX_OUTPUT, Run, command_of, run_solver

_LEGAL = ("optimal", "legal")
_ROW = "{:>7} {:>7}  {:<10} {:>7}  {}"


@dataclass(frozen=True)
class _Grade:
    map: str
    turns: int | None
    optimum: int | None
    verdict: str
    legal: bool
    seconds: float
    detail: str

    def __str__(self) -> str:
        turns, optimum = ("-" if count is None else count for count in (self.turns, self.optimum))
        about = f"{self.map}: {self.detail}" if self.detail else self.map
        return _ROW.format(turns, optimum, self.verdict, f"{self.seconds:.2f}", printable(about))


def add_commands(add_parser: AddParser) -> None:
    """Add this command to the program."""
    parser = command(add_parser, "grade", _grade)
    add = parser.add_argument
    add("maps", nargs="+", metavar="MAP_OR_FOLDER", help="a folder stands for every file in it")
    add(
        "--solver",
        required=True,
        metavar="COMMAND",
        help="it gets the map on standard input, or its path in place of {}; no shell runs it",
    )
    add("--timeout", type=float, default=10, metavar="SECONDS", help="for each map; default: 10")
    add("--json", action="store_true", help="print JSON instead, at the end")
    add_farm_options(parser)


def _grade(options: argparse.Namespace) -> int:
    """Run a lem-in solver on many maps, and judge each answer."""
    if not options.timeout > 0:
        raise InvalidInputError(f"--timeout must be above 0, not {options.timeout:g}")
    solver = command_of(options.solver)
    paths = [path for name in options.maps for path in _maps_in(pathlib.Path(name))]
    if not options.json:
        print(_ROW.format("turns", "optimum", "verdict", "seconds", "map"), flush=True)
    grades = []
    for path in paths:
        grades.append(_grade_one(solver, path, options))
        if not options.json:
            print(grades[-1], flush=True)
    verdicts = Counter(grade.verdict for grade in grades)
    legal = sum(grade.legal for grade in grades)
    if options.json:
        summary = {"maps": len(grades), "legal": legal, "verdicts": verdicts}
        print(json.dumps({"results": list(map(asdict, grades)), "summary": summary}))
    else:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        print(f"{legal} of {len(grades)} answers are legal: {counts}")
    return SUCCESS if legal == len(grades) else NO_ROUTE


def _maps_in(path: pathlib.Path) -> list[str]:
    """A file; or the files in a folder and below it, but not the hidden ones."""
    if path.is_file():
        return [str(path)]
    path.stat()  # It raises if there is no such path.
    maps = [
        str(file)
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    if not maps:
        raise InvalidInputError(f"{path} is neither a file nor a folder with files in it")
    return maps


def _grade_one(solver: list[str], path: str, options: argparse.Namespace) -> _Grade:
    trial = Trial.of_map(read_source(path), options.dialect, options.direct)
    run = run_solver(solver, path, options.timeout)
    turns = None
    if run.stopped == "timeout":
        word, detail = "timeout", f"no end after {options.timeout:g} seconds"
    elif run.stopped == "flood":
        word, detail = "flood", f"over {MAX_OUTPUT >> 20} MiB of output"
    else:
        word, detail, turns = _judged(trial, run)
    return _Grade(path, turns, trial.optimum, word, word in _LEGAL, round(run.seconds, 3), detail)


def _judged(trial: Trial, run: Run) -> tuple[str, str, int | None]:
    """The verdict in a word, its reason, and the turns of a legal answer."""
    verdict: Verdict | None = None
    try:
        verdict = trial.judge(output_lines(run.output))
        reason = str(verdict).partition(": ")[2]
    except ParseError as error:
        reason = str(error)
    if verdict and verdict.legal and verdict.optimum is None:
        return "optimal", reason, None
    if run.status and not (verdict and verdict.rule == FALSE_ERROR):
        ending = f"signal {-run.status}" if run.status < 0 else f"exit status {run.status}"
        return "crash", ": ".join(filter(None, [ending, run.last_complaint])), None
    if not verdict:
        return "unreadable", reason, None
    if not verdict.legal:
        return "illegal", reason, None
    is_optimal = verdict.turns == verdict.optimum
    return ("optimal", "", verdict.turns) if is_optimal else ("legal", reason, verdict.turns)
