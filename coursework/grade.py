"""Grade a class's notebooks, each in a sandbox."""

import argparse
import contextlib
import dataclasses
import hashlib
import itertools
import json
import multiprocessing
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from pathlib import Path

import joblib
import psutil

from coursework import _reports, _sheets
from coursework._archive import unpack
from coursework._assign import MASTERS, NAMES, Assignment, assign, saved_seed
from coursework._limits import Limits
from coursework._marking import Runner, Scheme, examine, run_notebook
from coursework._reports import Report
from coursework._sandbox import Sandboxes, Unavailable
from coursework._sheets import say
from coursework._submissions import (
    MOODLE,
    Submission,
    find_submissions,
    list_files,
    plain_name,
)


def find_assignment(wanted: str) -> str:
    """Accept an assignment's name, its number or its word: 04-smote, 4 or smote."""
    key = Path(wanted.strip().lower()).stem.zfill(2)
    for name in NAMES:
        if key in (name, *name.split("-")):
            return name
    raise ValueError(f"There is no assignment {wanted!r}. Use {', '.join(NAMES)}.")


def grade_one(
    path: Path, folder: Path, scheme: Scheme, limits: Limits, run: Runner
) -> Report:
    """Grade one file, in a process and a scratch folder of its own."""
    file = path.relative_to(folder).as_posix()
    report = Report(plain_name(file, scheme.name), file)
    if path.is_dir():
        report.problems.append(("nothing handed in", "The folder is empty."))
        return report
    for finding in examine(path, scheme, limits, run):
        if "question" in finding:
            report.results[finding["question"]] = finding["results"]
        elif "prose" in finding:
            report.prose = finding["prose"]
        else:
            report.problems.append((finding["status"], finding["note"]))
    return report


def grade(
    name: str,
    folder: Path,
    output: Path,
    seed: int,
    limits: Limits,
    jobs: int | None = None,
    isolate: bool = True,
) -> Path:
    """Grade a folder or a zip file, and return the new folder that has the results."""
    source, output = folder.expanduser().resolve(), output.expanduser().resolve()
    if not source.exists():
        raise ValueError(f"{source} is not a folder or a zip file: it does not exist.")
    if output.is_relative_to(source):
        raise ValueError(
            f"The results would land among the submissions, in {output}. Give the "
            "submissions a folder of their own, or choose another --output."
        )
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        folder = source if source.is_dir() else _unpacked(source, scratch / "class")
        submissions = find_submissions(folder, name)
        if not submissions:
            raise ValueError(f"{source} is empty. Put the students' notebooks in it.")
        assignment = assign(name, seed)
        kept = output / f".unfinished-{name}-{_digest(source)}"
        files = [file for each in submissions for file in each.files]
        with _runner(isolate) as (run, stop):
            how = "isolated" if isolate else "NOT isolated"
            say(
                f"Grading {len(submissions)} for {name}, {how}, with cohort seed {seed}"
            )
            reports = _grade_files(
                files, folder, assignment.scheme, limits, kept, jobs, run, stop
            )

    best = [
        (max((reports[file] for file in each.files), key=_rank), each)
        for each in submissions
    ]
    with tempfile.TemporaryDirectory(dir=kept) as draft:
        _write(Path(draft, "results"), best, assignment)
        results = Path(draft, "results").rename(_unused_folder(output, name))
    shutil.rmtree(kept)
    statuses = Counter(report.gravest[0] for report, _ in best)
    say(", ".join(f"{status}: {count}" for status, count in statuses.most_common()))
    say(f"Wrote {results / 'grades.csv'}, with the feedback beside it")
    return results


def _unpacked(archive: Path, folder: Path) -> Path:
    """Unpack, and step inside if someone has zipped the class's folder itself."""
    folder.mkdir()
    unpack(archive, folder)
    files = list_files(folder)
    tops = {file.relative_to(folder).parts[0] for file in files}
    if len(tops) == 1 < len(files) and not MOODLE.search(top := tops.pop()):
        return folder / top
    return folder


@contextlib.contextmanager
def _runner(isolate: bool) -> Iterator[tuple[Runner, Callable[[], None]]]:
    """Give a way to run a notebook, and a way to end all that are running."""
    if isolate:
        with contextlib.closing(Sandboxes()) as sandboxes:
            yield sandboxes.run, sandboxes.close
        return
    earlier = set(multiprocessing.active_children())

    def stop() -> None:
        for process in set(multiprocessing.active_children()) - earlier:
            process.kill()

    yield run_notebook, stop


def _grade_files(
    files: list[str],
    folder: Path,
    scheme: Scheme,
    limits: Limits,
    kept: Path,
    jobs: int | None,
    run: Runner,
    stop: Callable[[], None],
) -> dict[str, Report]:
    """Grade the files that have no report in `kept`, and put each one's there."""
    terms = _digest(scheme, limits, _content(MASTERS / "checks.py"))
    saved = {f: kept / _digest(terms, f, _content(folder / f)) for f in files}
    reports = {
        file: Report(**json.loads(path.read_bytes()))
        for file, path in saved.items()
        if path.exists()
    }
    if reports:
        say(f"Carrying on: {len(reports)} marked already")
    kept.mkdir(parents=True, exist_ok=True)

    def keep(report: Report) -> None:
        (kept / "next").write_text(json.dumps(dataclasses.asdict(report)))
        (kept / "next").replace(saved[report.file])
        reports[report.file] = report
        outcome = f"{report.gravest[0]}, {report.total:g} points"
        say(f"[{len(reports)}/{len(files)}] {report.file}: {outcome}")

    room = int(psutil.virtual_memory().total / (limits.megabytes * 1e6))
    _side_by_side(
        lambda file: grade_one(folder / file, folder, scheme, limits, run),
        [file for file in files if file not in reports],
        keep,
        jobs or max(1, min(joblib.cpu_count(), room)),
        stop,
    )
    return reports


def _side_by_side(
    work: Callable[[str], Report],
    files: list[str],
    keep: Callable[[Report], None],
    jobs: int,
    stop: Callable[[], None],
) -> None:
    """Keep each report as it comes. On Ctrl-C, end the notebooks that are running."""
    with ThreadPoolExecutor(jobs) as pool:
        futures = [pool.submit(work, file) for file in files]
        try:
            for future in as_completed(futures):
                keep(future.result())
        finally:
            running = [future for future in futures if not future.cancel()]
            while wait(running, timeout=0.1).not_done:
                stop()


def _rank(report: Report) -> tuple[float, bool]:
    return report.total, bool(report.results)


def _content(path: Path) -> str:
    """Fingerprint a file. Marking reports on one that cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _write(
    results: Path,
    best: list[tuple[Report, Submission]],
    assignment: Assignment,
) -> None:
    questions = assignment.scheme.questions
    given = {cell.source for cell in assignment.student.cells}
    rows, answers = [], []
    for report, who in best:
        report.student = who.student
        rows.append(_reports.row(report, who, questions))
        answers.append(_reports.written_answers(report, who, given))
        feedback = _reports.feedback(report, assignment.name, questions)
        _create(results / "feedback" / f"{report.file}.txt", feedback)
    _create(results / "written-answers.txt", "".join(answers))
    unused = [c for c in ("id", "late", "submitted") if not any(r[c] for r in rows)]
    columns = [column for column in rows[0] if column not in unused]
    (results / "grades.csv").write_bytes(_sheets.as_csv(rows, columns))


def _create(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(errors="backslashreplace"))


def _unused_folder(output: Path, name: str) -> Path:
    """Name a folder that does not exist, since earlier grades may have been edited."""
    later = (output / f"{name}-run-{run}" for run in itertools.count(2))
    folders = itertools.chain([output / name], later)
    results = next(folder for folder in folders if not folder.exists())
    if results.name != name:
        say(f"Earlier grades stay as they are. This run goes to {results}")
    return results


def main(arguments: list[str] | None = None) -> None:
    """Run `python -m coursework.grade`."""
    parser = argparse.ArgumentParser("python -m coursework.grade", description=__doc__)
    add = parser.add_argument
    add("assignment", help=f"one of {', '.join(NAMES)}, or its number")
    add("submissions", help="the platform's zip file, or a folder of notebooks")
    add("--output", type=Path, default="grades", help="default: %(default)s")
    each = "for each submission; default: %(default)s"
    add("--timeout", type=float, default=Limits.seconds, help=f"seconds {each}")
    add("--memory", type=float, default=Limits.megabytes, help=f"megabytes {each}")
    add(
        "--jobs", type=int, help="notebooks to mark at once; default: one for each core"
    )
    add(
        "--no-isolation",
        action="store_false",
        dest="isolate",
        help="run students' code with your own files and network",
    )
    args = parser.parse_args(arguments)
    if not (args.assignment and args.submissions):
        parser.error("name both, as in: make grade ASSIGNMENT=1 SUBMISSIONS=folder")
    if not (0 < args.timeout < 1e6 and args.memory >= 500):
        parser.error(
            "give a timeout in seconds, above 0 and below a million, and the memory "
            "in megabytes, at least 500: Python and its libraries need about that."
        )
    if args.jobs is not None and args.jobs < 1:
        parser.error("give a number of jobs that is at least 1.")
    limits = Limits(args.timeout, args.memory)
    try:
        name = find_assignment(args.assignment)
        folder, seed = Path(args.submissions), saved_seed()
        grade(name, folder, args.output, seed, limits, args.jobs, args.isolate)
    except Unavailable as error:
        sys.exit(str(error))
    except (ValueError, OSError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        sys.exit("\nStopped. The marks so far are kept: the same command carries on.")


if __name__ == "__main__":
    main()
