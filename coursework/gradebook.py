"""Join a term's grades, the written marks and a roster into one sheet."""

import argparse
import itertools
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import yaml

from coursework import _sheets
from coursework._assign import MASTERS, NAMES
from coursework._masters import read_cells
from coursework._people import SPOILT, Person, Register, read_roster
from coursework._sheets import as_text, say
from coursework._submissions import named_in, plain_name

NOT_RUN = {"not a notebook", "unreadable", "wrong assignment", "nothing handed in"}
SUMMARIES = {"total", "totals", "sum", "mean", "average", "median"}


@dataclass
class _Row:
    """One row of one grades.csv."""

    assignment: str
    run: int
    name: str
    id: str
    file: str
    status: str
    late: bool
    points: dict[str, float]
    automatic: float
    written: float | None

    @property
    def ran(self) -> bool:
        return self.status not in NOT_RUN


def gradebook(grades: Path, roster: Path | None = None) -> Path:
    """Write the sheet into `grades`, print what needs a look, and return its path."""
    rows = [row for name in NAMES for row in _read_runs(grades, name)]
    if not rows:
        raise ValueError(f"{grades} holds no grades. Run make grade first.")
    possible = {name: _possible(name) for name in {r.assignment: 0 for r in rows}}
    register = Register(
        read_roster(roster) if roster else [],
        [(row.assignment, row.name, row.id) for row in rows],
    )
    work: dict[tuple[Person, str], list[_Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (not row.id, not row.ran)):
        work[register.find(_owner(row, rows), row.id), row.assignment].append(row)
    people = register.people
    if not roster:
        people.sort(key=lambda person: (person.name.casefold(), person.id))

    counted = {
        (person, name): _settle(found, possible[name]["written"], person.notes)
        for (person, name), found in work.items()
        if any(row.status != "nothing handed in" or row.written for row in found)
    }
    sheet = [_line(person, list(possible), counted) for person in people]
    path = _save(grades, _sheets.as_csv(sheet, list(sheet[0])))
    for name in possible:
        _summarise(name, possible[name], {p: counted.get((p, name)) for p in people})
    if noted := sum(bool(person.notes) for person in people):
        say(f"Read the notes column: it has something for {noted} of {len(people)}.")
    say(f"Wrote {path}")
    return path


def _read_runs(grades: Path, name: str) -> list[_Row]:
    rows = []
    for folder in sorted(grades.glob(f"{name}*/")):
        if not (match := re.fullmatch(r"(?:-run-(\d+))?", folder.name[len(name) :])):
            say(f"Left out {folder}: make grade does not give a folder that name.")
            continue
        file = folder / "grades.csv"
        if not file.exists():
            say(f"Left out {folder}: it has no grades.csv.")
            continue
        for other in sorted(set(folder.glob("grades*")) - {file}):
            say(f"Marks in {other} are not read. Save them as grades.csv.")
        needs = {"student", "automatic", "written"}
        table = _sheets.read(file, needs.issubset, "student, automatic and written")
        for where, cells in table.items():
            if cells["student"].lower() in SUMMARIES and not cells.get("file"):
                say(f"Left out {where}: {cells['student']!r} is not a student.")
            else:
                rows.append(_row(name, int(match[1] or 1), where, cells))
    _share_corrections(rows)
    return rows


def _share_corrections(rows: list[_Row]) -> None:
    """Let a name or id that was typed into one run hold for the assignment's others.

    A platform's id tells whose a row is. A bare file's name does so only if two runs
    have most files in common, since a latecomer may have chosen the same name.
    """
    files: dict[int, set[str]] = defaultdict(set)
    typed: dict[object, list[tuple[int, str, str]]] = defaultdict(list)
    for row in sorted((row for row in rows if row.file), key=lambda row: row.run):
        files[row.run].add(row.file)
        for origin in row.file, named_in(row.file):
            typed[origin].append((row.run, row.name, row.id))
    for row in rows:
        name, id = named_in(row.file)
        if not row.id:
            name, id = plain_name(row.file, row.assignment), ""
        elif row.id != id:
            continue  # typed in this run
        name_typed = row.name != name
        for run, their_name, their_id in typed[(name, id) if id else row.file]:
            ours, theirs = files[row.run], files[run]
            if run != row.run and (id or 2 * len(ours & theirs) > len(ours | theirs)):
                if their_id not in ("", id):
                    row.id = their_id
                if their_name != name and not name_typed:
                    row.name = their_name


def _row(assignment: str, run: int, where: str, cells: dict[str, str]) -> _Row:
    marks = {
        column: _sheets.number(cell, f"{where}: {column}")
        for column, cell in cells.items()
        if re.fullmatch(r"q\d+|automatic|written", column)
    }
    automatic, written = marks.pop("automatic"), marks.pop("written")
    if not cells["student"] or automatic is None:
        raise ValueError(
            f"{where} needs a student and their automatic points. Fill them in, or "
            "delete the row."
        )
    file = cells.get("file", "")
    return _Row(
        assignment,
        run,
        _mended(cells["student"], plain_name(file, assignment) if file else "", where),
        _mended(cells.get("id", ""), named_in(file)[1], where),
        file,
        cells.get("status", "").lower(),
        cells.get("late", "").lower() not in ("", "no"),
        {question: points for question, points in marks.items() if points is not None},
        automatic,
        written,
    )


def _mended(cell: str, original: str, where: str) -> str:
    """Take from the file's name what a spreadsheet has shortened or computed."""
    if SPOILT.fullmatch(cell):
        if as_text(original) != original:
            return original
        raise ValueError(
            f"{where}: a spreadsheet has turned a name or id into {cell}. Type it "
            "again, with an apostrophe in front."
        )
    return original if cell.isdigit() and original.lstrip("0") == cell else cell


def _owner(row: _Row, rows: list[_Row]) -> str:
    """Put Ada.pdf and Ada/data.csv under Ada, if there are grades in that name."""
    if row.status != "not a notebook" or row.id:
        return row.name
    guesses = row.name.rpartition(".")[0], row.name.rpartition("/")[0]
    return next((other.name for other in rows if other.name in guesses), row.name)


def _possible(name: str) -> dict[str, float]:
    """Read from the master what each question is worth, and the written part."""
    possible = {"written": 0.0}
    for cell in read_cells(MASTERS / f"{name}.md"):
        if cell.source.startswith("# BEGIN QUESTION"):
            question = yaml.safe_load(cell.source)
            points = question["points"]
            label = "written" if question.get("manual") else question["name"]
            worth = sum(points) if isinstance(points, list) else points
            possible[label] = possible.get(label, 0) + worth
    return possible


def _settle(rows: list[_Row], most_written: float, notes: list[str]) -> _Row:
    """Count the last run's best notebook, with the last written mark typed."""
    best, *rest = sorted(rows, key=lambda r: (r.ran, r.run, r.automatic), reverse=True)
    found = ["late"] * best.late + [best.status] * (not best.ran)
    for other in rest:
        if other.ran and other.automatic != best.automatic:
            found.append(f"{other.automatic:g} points in run {other.run} not counted")
        if other.written is None or other.written == best.written:
            continue
        if best.written is None:
            best.written = other.written
            found.append(f"written mark taken from run {other.run}")
        else:
            found.append(f"written {other.written:g} in run {other.run} not counted")
    added = sum(best.points.values())
    if best.points and abs(added - best.automatic) > 0.01:
        found.append(f"the questions add up to {added:g}, but automatic is counted")
    if best.written is None and best.ran:
        found.append("no written mark yet")
    if not 0 <= (best.written or 0) <= most_written:
        found.append(f"the written mark is outside 0 to {most_written:g}")
    notes += [f"{best.assignment}: {note}" for note in found]
    return best


def _line(
    person: Person, names: list[str], counted: dict[tuple[Person, str], _Row]
) -> dict[str, str]:
    marks: dict[str, float | None] = {}
    for name in names:
        row = counted.get((person, name))
        marks[f"{name} automatic"] = row.automatic if row else None
        marks[f"{name} written"] = row.written if row else None
    marks["total"] = sum(mark or 0 for mark in marks.values())
    return {
        "student": as_text(person.name),
        "id": as_text(person.id),
        **{column: "" if m is None else f"{m:g}" for column, m in marks.items()},
        "nothing handed in": ", ".join(n for n in names if (person, n) not in counted),
        "notes": "; ".join(sorted(person.notes)),
    }


def _save(grades: Path, sheet: bytes) -> Path:
    """Leave any earlier sheet that differs, since someone may have typed in it."""
    later = (grades / f"gradebook-{n}.csv" for n in itertools.count(2))
    paths = itertools.chain([grades / "gradebook.csv"], later)
    path = next(p for p in paths if not p.exists() or p.read_bytes() == sheet)
    if not path.exists():
        path.write_bytes(sheet)
    return path


def _summarise(
    name: str, possible: dict[str, float], rows: dict[Person, _Row | None]
) -> None:
    absent = [person.name or person.id for person, row in rows.items() if not row]
    say(f"{name}: {len(rows) - len(absent)} of {len(rows)} handed in")
    if absent:
        say(f"  Nothing from: {'; '.join(absent)}")
    shares = defaultdict(list)
    for row in rows.values():
        if row and row.ran:
            for question, points in (row.points | {"written": row.written}).items():
                if points is not None and possible.get(question):
                    shares[question].append(points / possible[question])
    if ranked := sorted((mean(each), question) for question, each in shares.items()):
        listed = ", ".join(f"{question} {share:.0%}" for share, question in ranked)
        say(f"  Mean marks, hardest first: {listed}")


def main(arguments: list[str] | None = None) -> None:
    """Run `python -m coursework.gradebook`."""
    parser = argparse.ArgumentParser(
        "python -m coursework.gradebook", description=__doc__
    )
    add = parser.add_argument
    add("--grades", type=Path, default="grades", help="default: %(default)s")
    add("--roster", type=Path, help="a CSV file with a column of names, ids or both")
    args = parser.parse_args(arguments)
    try:
        gradebook(args.grades.expanduser(), args.roster and args.roster.expanduser())
    except (ValueError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
