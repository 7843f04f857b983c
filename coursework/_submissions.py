"""Work out from a folder's layout who handed in what."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}

# Ada Obi_1207_assignsubmission_file/work.ipynb, or with _ in place of the /.
# The team of those who are in no group has no number.
MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_")
# obiada_LATE_4512_880341_work.ipynb, or obiada_4512_text.html for typed text.
# A name may hold combining marks, which \w does not match.
CANVAS = re.compile(
    r"(?:^|/)(?:(?P<name>[\w\x80-\U0010ffff]*?)_)??"
    r"(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z\d]+)"
    r"_(?:(?P<upload>[1-9]\d*)_[^/]+|text\.html|link\.html)$"
)
# Week 1_aobi_attempt_2025-10-03-16-20-05_work.ipynb, beside a receipt that ends .txt
BLACKBOARD = re.compile(
    r"(?:^|/)(?P<both>[^/]+_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:(?P<receipt>\.txt$)|_)"
)
# Moodle numbers its students afresh for each assignment, and calls them this.
PARTICIPANT = "Participant "


@dataclass
class Submission:
    """One row of the grades. Of several `files`, the one that earns most counts."""

    student: str
    files: list[str]
    id: str = ""
    late: bool = False
    submitted: str = ""
    others: list[str] = field(default_factory=list)  # handed in too, and not marked


def find_submissions(folder: Path, assignment: str) -> list[Submission]:
    """List a platform's students, and then each file that follows no platform."""
    files = [path.relative_to(folder).as_posix() for path in list_files(folder)]
    by_student = defaultdict(list)
    for each in _moodle(files) or _blackboard(files, folder) or _canvas(files):
        by_student[each.id or each.student].append(each)
    known = {each.files[0] for group in by_student.values() for each in group}
    plain = [file for file in files if file not in known]
    return [
        *map(_latest, by_student.values()),
        *(Submission(plain_name(file, assignment), [file]) for file in plain),
    ]


def list_files(folder: Path) -> list[Path]:
    """List every file at any depth, and every empty sub-folder, less the clutter."""
    found = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in CLUTTER:
            continue
        inside = list_files(path) if path.is_dir() else []
        found += inside or [path]
    return found


def plain_name(file: str, assignment: str) -> str:
    """Name a student after the file, or its folder if it has the assignment's name."""
    path = PurePosixPath(re.sub(r"(?i)\.ipynb$", "", file))
    return str(path.parent if path.name == assignment and path.parent.name else path)


def is_notebook(file: str) -> bool:
    """Go by the name, to which some browsers add .json when they save a notebook."""
    return file.lower().endswith((".ipynb", ".ipynb.json"))


def named_in(file: str) -> tuple[str, str]:
    """Return the name and the id that a platform has put in a file's path, if any."""
    if match := MOODLE.search(file):
        return match["name"], PARTICIPANT + match["id"] if match["id"] else ""
    if match := BLACKBOARD.search(file):
        user = match["both"].rpartition("_")[2]
        return user, user
    if match := CANVAS.search(file):
        return match["name"] or match["id"], match["id"]
    return "", ""


def _moodle(files: list[str]) -> list[Submission]:
    named = {file: named_in(file) for file in files if MOODLE.search(file)}
    return [Submission(name, [file], id) for file, (name, id) in named.items()]


def _canvas(files: list[str]) -> list[Submission]:
    """Students' own names can look like this, so the class as a whole must fit."""
    matches = list(filter(None, map(CANVAS.search, files)))
    uploads = [match["upload"] for match in matches if match["upload"]]
    if (
        2 * len(matches) <= len(files)
        or len(set(uploads)) < len(uploads)
        or len({match["id"] for match in matches}) == 1 < len(matches)
    ):
        return []
    return [
        Submission(m["name"] or m["id"], [m.string], m["id"], late=bool(m["late"]))
        for m in matches
    ]


def _blackboard(files: list[str], folder: Path) -> list[Submission]:
    """The title and the user name can both hold _, so the receipt tells them apart."""
    matches = list(filter(None, map(BLACKBOARD.search, files)))
    people = {}
    for match in matches:
        if match["receipt"]:
            receipt = (folder / match.string).read_text("utf-8-sig", "replace")
            if line := re.match(r"[^:：\n]+[:：] *(.+?) *\(([^()\n]+)\) *\n", receipt):
                people[match["both"]] = line.groups()
    found = []
    for match in matches:
        name, user = people.get(match["both"], named_in(match.string))
        time = "{}-{}-{} {}:{}:{}".format(*match["time"].split("-"))
        found.append(Submission(name, [match.string], user, submitted=time))
    return found


def _latest(uploads: list[Submission]) -> Submission:
    """Keep the notebooks of the last attempt that has any, and list the rest."""

    def rank(each: Submission) -> tuple[bool, str, bool]:
        return is_notebook(each.files[0]), each.submitted, each.late

    def is_receipt(each: Submission) -> bool:
        match = BLACKBOARD.search(each.files[0])
        return bool(match and match["receipt"])

    uploads = [each for each in uploads if not is_receipt(each)] or uploads
    last = max(uploads, key=rank)
    files = [each.files[0] for each in uploads if rank(each) == rank(last)]
    others = [each.files[0] for each in uploads if rank(each) != rank(last)]
    return Submission(last.student, files, last.id, last.late, last.submitted, others)
