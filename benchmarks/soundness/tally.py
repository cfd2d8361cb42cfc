"""What a run counted, and the faults that it found."""

import traceback
from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass
class Tally:
    columns: tuple[str, ...]
    rows: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    faults: list[str] = field(default_factory=list)

    def count(self, row: str, *columns: str) -> None:
        self.rows[row].update(columns)

    def fault(self, description: str) -> None:
        self.faults.append(description)
        print(f"FAULT {description}", flush=True)

    def crash(self, subject: str, error: BaseException) -> None:
        place = traceback.extract_tb(error.__traceback__)[-1]
        self.fault(f"crash: {error!r} at {place.filename}:{place.lineno} on {subject}")

    @property
    def total(self) -> Counter[str]:
        return sum(self.rows.values(), Counter())

    def table(self) -> str:
        lines = [["", *self.columns], ["---"] * (len(self.columns) + 1)]
        for name, row in [*sorted(self.rows.items()), ("all", self.total)]:
            lines.append([name, *[f"{row[column]:,}" for column in self.columns]])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)
