"""A log as a JSON file. Statements are stored only as text, which is what replay reads."""

import glob
import hashlib
import json
import operator
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..kernel.errors import Rejected, require
from ..kernel.rules import Proof
from ..kernel.syntax import read
from ..kernel.terms import Term
from ..kernel.verdicts import Evidence, Finding
from ..notation.printer import show
from ..outline import Item, Kind, Outline
from .coherence import require_plain_reading
from .content import Answer, Log, Question
from .tables import TableReader, TableWriter, compact

FORMAT, VERSION = "proofs-log", 1
MAX_BYTES = 30_000_000
_ABANDONED_SECONDS = 3_600  # after which a partial file belongs to no running check
_NO_LOG = "this is no log, so it is not replaced; remove it, or choose another --log"
Json = dict[str, Any]
Index = Callable[[Term | Proof], int]  # of its row in a table


def digest(content: Json) -> str:
    """Of what a log says, whatever its layout."""
    said = {key: value for key, value in content.items() if key != "digest"}
    text = json.dumps(said, sort_keys=True, separators=(",", ":"), check_circular=False)
    return hashlib.sha256(text.encode()).hexdigest()


def _present(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def _answer_row(answer: Answer, index: Index) -> Json:
    if limit := answer.time_limit:
        # How far the search had come depends on the machine's load, and a log must not.
        return {"finding": "unknown", "reason": f"not decided {limit}"}
    row: Json = {"finding": "unknown", "reason": answer.reason or None}
    if evidence := answer.evidence:
        row["finding"] = evidence.finding
        row["point"] = {name: show(value) for name, value in evidence.point.items()} or None
        row["subterm"] = evidence.subterm and show(evidence.subterm)
        row["proof"] = index(evidence.proof)
        row["key"] = answer.key and index(answer.key)
        if answer.allowed is not None:
            row["allowed"] = [index(term) for term in answer.allowed]
    return _present(row | {"left_open": answer.left_open})


def _item_row(item: Item, log: Log, index: Index) -> Json:
    row = {
        "kind": item.kind,
        "name": item.name,
        "chain": None if item.group == item.name else item.group,
        "section": item.section or None,
        "symbol": item.symbol,
        "statement": show(item.term),
        "written": item.written and show(item.written),
        "note": item.note,
        "file": item.file and os.path.basename(item.file),  # the same on every machine
        "line": item.line,
    }
    asked = [question for question in Question if (item, question) in log.answers]
    return _present(row) | {q: _answer_row(log.answers[item, q], index) for q in asked}


def _body(log: Log, index: Index) -> Json:
    return {
        "derivation": log.name,
        "document": log.document,
        "items": [_item_row(item, log, index) for item in log.outline.items],
        "spare": [_answer_row(answer, index) for answer in log.spare],
    }


def encode(log: Log) -> Json:
    tables = TableWriter()
    content = {"format": FORMAT, "version": VERSION, "digest": ""} | _body(log, tables.index)
    content |= {"terms": tables.terms, "nodes": tables.nodes}
    return content | {"digest": digest(content)}


def as_text(content: Json) -> str:
    """One row a line."""

    def laid_out(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(map(compact, value)) + "\n]"
        return compact(value)

    fields = [f"{compact(key)}: {laid_out(value)}" for key, value in content.items()]
    return "{\n" + ",\n".join(fields) + "\n}\n"


def write_atomically(path: Path, text: str, replacing: str = "") -> None:
    """Leaves a file alone if it has this text, and refuses one whose start is not `replacing`."""
    data = text.encode(errors="backslashreplace")
    partial = path.parent / f".{path.name}.{os.urandom(6).hex()}.tmp"
    try:
        last = path.read_bytes() if path.exists() else b""
        if last == data:
            return
        if last and not last.startswith(replacing.encode()):
            raise InputError(_NO_LOG, str(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())  # some file systems report a full disk only now
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", str(path)) from None
    _remove_abandoned(path)


def _remove_abandoned(path: Path) -> None:
    """The partial files of runs that were killed."""
    with suppress(OSError):
        for partial in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 12}.tmp"):
            if time.time() - partial.stat().st_mtime > _ABANDONED_SECONDS:
                partial.unlink()


def _head(path: Path) -> bytes:
    """All of a file within the limit, or else one byte too many. A device may have no end."""
    with path.open("rb") as stream:
        return stream.read(MAX_BYTES + 1)


def require_replaceable(path: Path) -> None:
    """Refuses a file of the user's own, which a slip of the hand has named as the log."""
    with suppress(OSError):  # then it is missing, or writing it will fail
        if not path.is_file() and path.exists():
            raise InputError(_NO_LOG, str(path))
        if (data := _head(path)) and f'"{FORMAT}"'.encode() not in data:
            raise InputError(_NO_LOG, str(path))


def require_no_other_data(path: Path) -> None:
    """Refuses a JSON file of the user's own. What is no JSON may be a damaged log."""
    with suppress(OSError, ValueError, RecursionError):
        if f'"{FORMAT}"'.encode() not in (data := _head(path)) and json.loads(data):
            raise InputError(_NO_LOG, str(path))


def _text(row: Json, key: str) -> Any:
    if not isinstance(row.get(key), str | None):
        raise TypeError(f"{key} must be text")
    return row.get(key)


class StoredLog:
    """Raises `InputError` for a file that is no log, and `Rejected` for one that was altered."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._readable():
            if len(data := _head(path)) > MAX_BYTES:
                raise InputError(f"a log may have at most {MAX_BYTES:,} bytes")
            content = self.content = json.loads(data)
            if not isinstance(content, dict) or content.get("format") != FORMAT:
                raise InputError("this is not a proof log")
            if content["version"] != VERSION:
                raise InputError(f"a log of version {content['version']!r} cannot be read")
            require(content["digest"] == digest(content), "it was altered after it was written")
            self._tables = TableReader(content.pop("terms"), content.pop("nodes"))

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(error.reason, str(self.path)) from None
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}", str(self.path)) from None
        except json.JSONDecodeError as error:
            reason = f"the log is truncated, or is not JSON ({error.msg})"
            raise InputError(reason, str(self.path), error.lineno) from None
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            what = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"the log is malformed: {what}", str(self.path)) from None

    def answers(self) -> list[Answer]:
        """Every certificate, without the cost of reading the statements."""
        with self._readable():
            rows = [row[q] for row in self.content["items"] for q in Question if q in row]
            return [self._answer(row) for row in [*rows, *self.content["spare"]] if "proof" in row]

    def says(self, log: Log) -> bool:
        """Whether the log is this one again, with the very certificates that were read from it."""
        body = _body(log, self._tables.index)
        return compact(body) == compact({key: self.content.get(key) for key in body})

    def log(self) -> Log:
        with self._readable():
            log = Log(_text(self.content, "derivation"), _text(self.content, "document"), Outline())
            for row in self.content["items"]:
                item = self._item(row)
                log.outline.add(item)
                log.answers |= {(item, q): self._answer(row[q]) for q in Question if q in row}
            require_plain_reading(log)
            return log

    def _item(self, row: Json) -> Item:
        kind, name = Kind(row["kind"]), str(row["name"])
        try:
            term = read(row["statement"], "?" if kind is Kind.DEFINITION else "f")
            written = read(row["written"]) if kind is Kind.ERRATUM else None
        except Rejected as error:
            raise InputError(f"the statement of {name} cannot be read: {error}") from None
        symbol = str(row["symbol"]) if kind is Kind.DEFINITION else _text(row, "symbol")
        section = tuple(map(str, row.get("section", ())))
        place = _text(row, "file"), operator.index(row["line"]) if "line" in row else None
        group = _text(row, "chain") or name
        return Item(kind, name, group, term, section, *place, symbol, written, _text(row, "note"))

    def _answer(self, row: Json) -> Answer:
        remarks = _text(row, "reason") or "", _text(row, "left_open")
        if row["finding"] == "unknown":
            return Answer(None, *remarks)
        terms = self._tables.terms
        evidence = Evidence(
            Finding(row["finding"]),
            self._tables.nodes[row["proof"]],
            {name: read(value, "?") for name, value in row.get("point", {}).items()},
            read(row["subterm"], "?") if "subterm" in row else None,
        )
        allowed = tuple([terms[index] for index in row["allowed"]]) if "allowed" in row else None
        return Answer(evidence, *remarks, terms[row["key"]] if "key" in row else None, allowed)
