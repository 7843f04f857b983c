"""Mark one submission on Gradescope, which runs this in /autograder/source.

Its container holds that one submission, so there is no sandbox within it.
"""

import json
from pathlib import Path
from typing import Any

from coursework._limits import Limits
from coursework._marking import Scheme, examine, run_notebook
from coursework._submissions import is_notebook, list_files

# By default Gradescope allows 768 MB and ten minutes of half a processor, and gives no
# points to a run that passes either. The rest is for what watches the notebook.
LIMITS = Limits(seconds=200, megabytes=500)
AS_TEXT = dict.fromkeys(
    ["output_format", "test_output_format", "test_name_format"], "text"
)


def results(root: Path, limits: Limits) -> dict[str, Any]:
    """Mark the notebook in root/submission, in the form that Gradescope reads."""
    files = list_files(root / "submission")
    notebooks = [file for file in files if is_notebook(file.name)]
    if len(candidates := notebooks or files) != 1:
        output = f"Hand in one .ipynb file, not {len(notebooks)}."
        return {"score": 0, "output": output, **AS_TEXT}
    scheme = Scheme.from_dict(json.loads((root / "source/scheme.json").read_bytes()))
    findings = examine(candidates[0], scheme, limits, run_notebook)
    marks = {f["question"]: f["results"] for f in findings if "question" in f}
    tests = []
    for label, question in scheme.questions.items():
        found = iter(marks.get(label, []))
        for case in question.test_cases:
            result = next(found, {"points": 0, "hint": "This check did not finish."})
            tests.append(
                {
                    "name": f"{label}: {case.title}",
                    "score": result["points"],
                    "max_score": case.points,
                    "output": result["hint"] or "",
                    "visibility": "after_published" if case.hidden else "visible",
                }
            )
    notes = [finding["note"] for finding in findings if "note" in finding]
    return {"output": "\n".join(notes), "tests": tests, **AS_TEXT}


def main() -> None:
    """Run `python -m coursework._gradescope`."""
    root = Path.cwd().parent
    found = results(root, LIMITS)
    (root / "results" / "results.json").write_text(json.dumps(found), "utf-8")


if __name__ == "__main__":
    main()
