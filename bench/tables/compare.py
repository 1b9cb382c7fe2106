"""Compares `websift tables` with pandas.read_html, cell by cell.

    python compare.py WEBSIFT FOLDER [-v]

Each of websift's tables is paired with the pandas table most like it, and their rows
are aligned. Cells agree if they are the same text or number. -v shows examples.
"""

import difflib
import io
import json
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pandas

Rows = list[list[str]]
found: dict[str, list[str]] = defaultdict(list)


def tidy(cell: object) -> str:
    text = " ".join(str(cell).split())
    try:
        return repr(float(text))  # pandas converts numbers
    except ValueError:
        return text


def read_with_pandas(html: str) -> list[Rows]:
    try:
        frames = pandas.read_html(io.StringIO(html), flavor="lxml", thousands=None, keep_default_na=False)
    except (ValueError, IndexError):
        return []
    return [[["" if pandas.isna(cell) else tidy(cell) for cell in row] for row in frame.to_numpy(object)] for frame in frames]


def letters(cells: list[str]) -> str:
    return re.sub(r"\W", "", "".join(dict.fromkeys(cells)))


def likeness(ours: Rows, theirs: Rows) -> float:
    a, b = (Counter(letters([cell]) for row in rows for cell in row if cell) for rows in (ours, theirs))
    return 2 * (a & b).total() / max(a.total() + b.total(), 1)


def kind_of(ours: str, theirs: str) -> str:
    if ours == theirs:
        return "cell: agrees"
    if ours.replace(" ", "") == theirs.replace(" ", ""):
        return "cell: differs in spaces"
    if not theirs:
        return "cell: pandas has nothing"
    return "cell: pandas has more text" if len(theirs) > len(ours) else "cell: differs otherwise"


def compare(name: str, ours: Rows, theirs: Rows) -> None:
    theirs = [row for row in theirs if any(row)]
    if theirs and len(theirs[0]) > len(ours[0]):
        used = [c for c in range(len(theirs[0])) if any(row[c] and (c == 0 or row[c] != row[c - 1]) for row in theirs)]
        if len(used) != len(ours[0]):
            found["table: other columns"].append(f"{name}: {ours[0]} / {theirs[0]}")
            return
        theirs = [[row[c] for c in used] for row in theirs]
    matcher = difflib.SequenceMatcher(None, list(map(letters, ours)), list(map(letters, theirs)), autojunk=False)
    steps = [("replace", 0, len(ours), 0, len(ours))] if len(ours) == len(theirs) else matcher.get_opcodes()
    for _, i, i_end, j, j_end in steps:
        paired = min(i_end - i, j_end - j)
        found["row: only in websift"] += [f"{name}: {row}" for row in ours[i : i_end - paired]]
        found["row: only in pandas" + (", at the top" if j == 0 else "")] += [f"{name}: {row}" for row in theirs[j : j_end - paired]]
        for our_row, their_row in zip(ours[i_end - paired : i_end], theirs[j_end - paired : j_end]):
            for a, b in zip(our_row, their_row):
                found[kind_of(a, b)].append(f"{name}: {a[:70]!r} / {b[:70]!r}")


def main(websift: str, folder: str, verbose: bool) -> None:
    pages = [path for path in sorted(Path(folder).glob("*.html")) if b"<table" in path.read_bytes()]
    output = subprocess.run([websift, "tables", "--format", "jsonl", *pages], capture_output=True, text=True, check=False).stdout
    by_page = defaultdict(list)
    for table in map(json.loads, output.split("\n")[:-1]):
        by_page[table["source"]].append([list(map(tidy, row)) for row in table["rows"]])
    for path in pages:
        left = read_with_pandas(path.read_text(encoding="utf-8", errors="replace"))
        for ours in by_page[str(path)]:
            scores = [likeness(ours, theirs) for theirs in left]
            if max(scores, default=0) < 0.1:
                found["table: only in websift"].append(f"{path.name}: {ours[:2]}")
            else:
                found["table: in both"].append(path.name)
                compare(path.name, ours, left.pop(scores.index(max(scores))))
        found["table: only in pandas"] += [f"{path.name}: {len(rows)} rows: {rows[:2]}" for rows in left]
    cells = sum(len(cases) for kind, cases in found.items() if kind.startswith("cell"))
    print(f"{len(pages)} pages; {len(found['cell: agrees']) / cells:.3f} of {cells} cells agree")
    for kind, cases in sorted(found.items()):
        print(f"{len(cases):6} {kind}")
        if verbose and kind not in ("cell: agrees", "table: in both"):
            for case in {case.split(":")[0]: case for case in cases}.values():
                print("        ", case[:190])


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], "-v" in sys.argv[3:])
