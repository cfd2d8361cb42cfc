"""One small renderer a format."""

from importlib import import_module

from ..results import Report

FORMATS = ("text", "json", "markdown", "html", "github", "junit")


def render(report: Report, format: str, colour: bool = False, audit: bool = False) -> str:
    """`audit` adds to the text form the formula of everything that is assumed."""
    renderer = import_module(f".formats.{format}", __name__).render
    return str(renderer(report, colour, audit) if format == "text" else renderer(report))
