"""The Markdown cells of a Jupyter notebook, each line with its place in the file."""

import json
import re

from ...errors import InputError
from ..passage import Location, Passage, tidy

_SOURCE_KEY = re.compile(r'(?<!\\)"source"\s*:')
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


def markdown_cells(file: Passage) -> list[Passage]:
    """`json` keeps no positions, so each `source` key is given one before the file is decoded."""
    name = file.locate(0).file
    marked = _SOURCE_KEY.sub(lambda key: f'"source offset": {key.end()}, {key[0]}', file.text)
    try:
        return [
            _cell(file, cell["source"], cell["source offset"], number)
            for number, cell in enumerate(json.loads(marked)["cells"], 1)
            if cell["cell_type"] == "markdown"
        ]
    except json.JSONDecodeError as error:
        raise InputError(f"this notebook is not JSON: {error.msg}", name, error.lineno) from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError):
        raise InputError("this is not a Jupyter notebook of format 4", name) from None


def _cell(file: Passage, source: str | list[str], offset: int, number: int) -> Passage:
    texts = [source] if isinstance(source, str) else source
    location = file.locate(offset)._replace(cell=number)
    parts = [Passage.at("", location)]
    for text, literal in zip(texts, _STRING.finditer(file.text, offset), strict=False):
        location = Location(location.file, file.locate(literal.start()).line, number)
        parts.append(Passage.at(tidy(re.sub("\r\n?", "\n", text)), location))
    return Passage.joined([*parts, Passage.at("\n\n", location)])
