"""Turn web pages into structured data, with no scraper to write.

An input is a path, a folder, a URL, HTML as text or bytes, or a `Page`; give one or several. Any other flag of the
command is a keyword: `render=True`, `max_pages=5`, `header=["Accept-Language: de"]`.

Results are lists of flat dicts, which `pandas.DataFrame` takes as they are. A failure raises `Error`, and what is merely
missing is a `PageWarning`. Reports, such as where a field was found, go to the logger "websift".
"""

from __future__ import annotations

import builtins
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._run import Call, Error, Inputs, Page, PageWarning, Row, binary

__all__ = [
    "Error",
    "Page",
    "PageWarning",
    "Table",
    "Template",
    "binary",
    "changes",
    "extract",
    "learn",
    "match",
    "products",
    "read",
    "tables",
]


@dataclass(frozen=True)
class Template:
    """The text of a .sift file."""

    text: str

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.text.encode())


class Table(list[Row]):
    """The rows of one table, each a dict by column."""

    def __init__(self, found: Row) -> None:
        super().__init__(dict(zip(found["columns"], cells)) for cells in found["rows"])
        self.source: str = found["source"]
        self.number: int = found["table"]
        self.title: str | None = found["title"]
        self.columns: list[str] = found["columns"]


@contextmanager
def _call(command: str, **options: object) -> Iterator[Call]:
    if taken := sorted({"output", "format"} & options.keys()):
        raise ValueError(f"{taken[0]} cannot be set, since the result is returned: save that, as with pandas or Template.save")
    with TemporaryDirectory(prefix="websift") as folder:
        call = Call(command, folder)
        call.options(options)
        yield call


def _names(fields: str | Iterable[str] | None) -> list[str] | None:
    names = None if fields is None else [fields] if isinstance(fields, str) else list(fields)
    if names == []:
        raise ValueError("name at least one field")
    return names


def extract(
    inputs: Inputs,
    fields: str | Iterable[str] | None = None,
    *,
    list: int | str | None = None,
    paginate: bool = False,
    details: bool = False,
    **options: object,
) -> builtins.list[Row]:
    """A row for each page, or for each item of a list. With `fields`, just those, from any mix of sites."""
    with _call("extract", rows=True, fields=_names(fields), list=list, paginate=paginate, details=details, **options) as call:
        return call.rows(inputs=call.inputs(inputs))


def read(inputs: Inputs, *, plain: bool = False, data: bool = False, **options: object) -> list[Row]:
    """Each page's title, author, date, language, next page, and its main text as Markdown."""
    with _call("read", plain=plain, data=data, **options) as call:
        return call.rows(inputs=call.inputs(inputs))


def tables(inputs: Inputs, *, table: int | str | None = None, **options: object) -> list[Table]:
    """Every data table, or the one with this number or word."""
    with _call("tables", table=table, **options) as call:
        return [Table(found) for found in call.rows(inputs=call.inputs(inputs))]


def learn(
    inputs: Inputs,
    examples: Mapping[str, Any] | Sequence[Mapping[str, Any] | None] | None = None,
    *,
    fields: str | Iterable[str] | None = None,
    types: Mapping[str, str] | None = None,
    **options: object,
) -> Template:
    """A template for pages of one site. `examples` are values on the first page, or a list with those of each input in turn."""
    conversions = [f"{name}={kind}" for name, kind in (types or {}).items()]
    with _call("learn", fields=_names(fields), type=conversions, **options) as call:
        if not isinstance(inputs, (str, bytes, os.PathLike, Page)):
            inputs = list(inputs)
        names = call.inputs(inputs)
        if examples is not None:
            call.options({"examples": call.file(".jsonl", _records(examples, inputs, names))})
        text, failure = call.run(inputs=names)
    if failure or not text:
        raise Error(failure or "no field could be learned; the warnings say why")
    return Template(text)


def _records(examples: Mapping[str, Any] | Sequence[Mapping[str, Any] | None], inputs: Inputs, names: list[str]) -> str:
    if isinstance(examples, Mapping):
        return json.dumps({"fields": dict(examples)}, default=str)
    given = inputs if isinstance(inputs, list) else [inputs]
    if len(examples) > len(names):
        raise ValueError(f"there are {len(examples)} examples for {len(names)} inputs")
    sources = [one.url if isinstance(one, Page) and one.url else name for one, name in zip(given, names)]
    return "\n".join(
        json.dumps({"source": source, "fields": dict(one)}, default=str) for source, one in zip(sources, examples) if one
    )


def match(template: Template | str | os.PathLike[str], inputs: Inputs, *, all: bool = False, **options: object) -> list[Row]:
    """The rows that a template, or the .sift file at a path, finds on the pages."""
    if isinstance(template, str) and "<" in template:
        template = Template(template)
    with _call("match", rows=True, all=all, **options) as call:
        path = call.file(".sift", template.text) if isinstance(template, Template) else os.fspath(template)
        return call.rows(path, inputs=call.inputs(inputs))


def products(inputs: Inputs, *, related: bool = False, variants: bool = False, **options: object) -> list[Row]:
    """What the pages sell: name, price, currency, stock and more."""
    with _call("products", related=related, variants=variants, **options) as call:
        return call.rows(inputs=call.inputs(inputs))


def changes(db: str | os.PathLike[str], *, since: object = None, **options: object) -> list[Row]:
    """What the latest run on a database changed, or all since a date, a datetime or a span such as "7d"."""
    when = since.isoformat() if hasattr(since, "isoformat") else since
    with _call("changes", db=os.fspath(db), since=when, **options) as call:
        return call.rows()
