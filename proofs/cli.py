"""The commands. Exit 0: all holds. 1: something does not. 2: wrong usage or unreadable input."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from . import __version__, api
from .errors import InputError
from .reports import FORMATS, render
from .reports.terminal import printable, progress_line, status_line, wants_colour
from .results import Report
from .settings import DEFAULT_TIMEOUT, LOG_FOLDER, read_settings
from .suggestions import nearest

if TYPE_CHECKING:
    from .runner import Session

COMMANDS = {
    "check": "check derivations, and write their proof logs",
    "accept": "check, and record what each document's formulas mean in its lock",
    "prove": "decide one claim",
    "replay": "check proof logs with the kernel alone",
    "scan": "check the steps of documents, with no derivation",
    "new": "draft the derivation of a document",
}
INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("proofs", description="Checks each step of a derivation.")
    parser.add_argument("--version", action="version", version=f"proofs {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    check, accept, prove, replay, scan, new = (
        commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        for name, text in COMMANDS.items()
    )
    for command in (check, accept):
        command.add_argument("targets", nargs="*", metavar="NAME|FILE.py", help="default: all")
        command.add_argument("--log", default=True, metavar="DIR", help=f"default: {LOG_FOLDER}")
        command.add_argument("--jobs", type=int, metavar="N", help="derivations to search at once")
    text, documents = "take the documents from this folder", check.add_mutually_exclusive_group()
    for group in (documents, accept):
        group.add_argument("--documents", default=True, metavar="DIR", help=text)
    documents.add_argument("--steps-only", action="store_true", help="leave the documents out")
    check.add_argument("--watch", action="store_true", help="check again after each change")
    check.add_argument("--fresh", action="store_true", help="search again, ignoring the last log")
    prove.add_argument("claim", metavar="CLAIM", help='such as "log(1 + x) <= x"')
    for option, value, text in (
        ("--given", "HYPOTHESIS", "assume this"),
        ("--integer", "NAME", "this variable is an integer"),
        ("--function", "NAME", "this name is a function symbol"),
        ("--random", "NAME", "this variable is random"),
    ):
        prove.add_argument(option, action="append", default=[], metavar=value, help=text)
    prove.add_argument("--log", metavar="FILE", help="write the certificate here")
    scan.add_argument("paths", nargs="+", metavar="PATH", help="documents, or folders of them")
    scan.add_argument("--jobs", type=int, metavar="N", help="processes to use")
    scan.add_argument("--all", action="store_true", help="list the proved and skipped steps too")
    new.add_argument("document", metavar="DOCUMENT")
    new.add_argument("--output", metavar="FILE.py", help="default: derivations/NAME.py")
    replay.add_argument("logs", nargs="+", metavar="LOG")
    replay.add_argument("--timeout", type=float, metavar="SECONDS", help="the limit for one log")
    for command in (check, accept, prove):
        text = f"the limit for one step; default: {DEFAULT_TIMEOUT:g}"
        limit = DEFAULT_TIMEOUT if command is prove else None
        command.add_argument("--timeout", type=float, default=limit, metavar="SECONDS", help=text)
    for command in (check, accept, prove, replay, scan):
        command.add_argument("--format", choices=FORMATS, default="text", help="of the report")
    return parser


def _arguments(words: Sequence[str]) -> argparse.Namespace:
    if words and not words[0].startswith("-") and words[0] not in COMMANDS:
        hint = nearest(words[0], COMMANDS, f"; there are {', '.join(COMMANDS)}")
        raise InputError(f"there is no command {words[0]!r}{hint}")
    # argparse would take `-x<=0` for an option, but not with a space after it.
    return _parser().parse_args([f"{w} " if _is_formula(w) else w for w in words])


def _is_formula(word: str) -> bool:
    return word.startswith("-") and not word.startswith("--") and not word[1:].isalnum()


def _report(args: argparse.Namespace) -> Report:
    if args.command == "replay":
        return api.replay(*args.logs, timeout=args.timeout)
    if args.command in ("check", "accept"):
        options = {name: vars(args)[name] for name in ("documents", "log", "timeout", "jobs")}
        with progress_line(sys.stderr) as progress:
            if args.command == "accept":
                return api.accept(*args.targets, progress=progress, **options)
            options["documents"] = not args.steps_only and args.documents
            if args.fresh and args.jobs is None:
                options["jobs"] = read_settings().jobs or os.cpu_count()
            return api.check(*args.targets, fresh=args.fresh, progress=progress, **options)
    (run,) = api.prove_report(
        args.claim, args.given, args.integer, args.timeout, args.function, args.random, args.log
    ).runs
    return Report((replace(run, results=run.results[-1:]),))


def _watch(args: argparse.Namespace) -> None:
    """Ends only by an interrupt."""
    from .loader import find
    from .watch import watch

    settings = partial(api.configured, args.documents, args.log, args.timeout, args.jobs)
    files = find(args.targets, settings())

    def start() -> list[Session]:
        fresh, args.fresh = args.fresh, False
        return list(api.sessions(tuple(args.targets), settings(), True, fresh, lambda item: None))

    folders = {file.parent for file in files}
    for answer in watch(folders, start, gated=not args.steps_only):
        if isinstance(answer, InputError):
            _complain(answer)
        else:
            print(render(answer, args.format, wants_colour(sys.stdout)), flush=True)
        print("watching for changes; press Ctrl-C to stop", file=sys.stderr, flush=True)


def _scan(args: argparse.Namespace) -> int:
    from .reports import render_scan
    from .scanning.run import scan

    with status_line(sys.stderr) as progress:
        found = scan(*args.paths, jobs=args.jobs, progress=progress)
    for error in found.errors:
        _complain(InputError(error))
    print(render_scan(found, args.format, wants_colour(sys.stdout), args.all))
    return 2 if found.errors else 0 if found.ok else 1


def _new(args: argparse.Namespace) -> int:
    from .drafting.run import new

    with status_line(sys.stderr) as progress:
        draft = new(args.document, args.output, progress)
    print(draft)
    return 0 if draft.ok else 1


def _complain(error: Exception) -> None:
    print(f"error: {printable(str(error))}", file=sys.stderr)


def main(words: Sequence[str] | None = None) -> int:
    try:
        args = _arguments(sys.argv[1:] if words is None else words)
        if args.command == "scan":
            return _scan(args)
        if args.command == "new":
            return _new(args)
        if getattr(args, "watch", False):
            _watch(args)
        report = _report(args)
        audit = args.command == "replay"
        text = partial(render, report, args.format, wants_colour(sys.stdout), audit)
        print(api.in_replay_time(args.logs, args.timeout, text) if audit else text())
    except (InputError, api.LogRejected) as error:
        _complain(error)
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        _complain(InputError("the input needs more memory than there is"))
        return 2
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    return 0 if report.ok else 1


def script() -> NoReturn:
    """`main` as a process of its own."""
    # Start-up allocates much and frees little, so frequent collections would only cost time.
    gc.set_threshold(2_000_000, 20, 20)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = main()
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 1 if isinstance(error, BrokenPipeError) else 2  # as in `proofs check | head`
        if code == 2:
            _complain(error)
    gc.freeze()
    sys.exit(code)
