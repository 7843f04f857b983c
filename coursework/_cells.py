"""Split a cell into statements, so that one that fails loses no other."""

import ast
import codeop
import copy
import re
from collections.abc import Callable, Iterator

# Before a line at the margin, unless it is a comment or a clause of the block above.
START = re.compile(r"(?m)^(?=[^\s#])(?!(?:else|elif|except|finally)\b)")


def statements(source: str) -> list[ast.stmt]:
    """Split code into statements, and `import a, b` into one for each name."""
    found: list[ast.stmt] = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for name in statement.names:
                found.append(single := copy.copy(statement))
                single.names = [name]
        else:
            found.append(statement)
    return found


def readable(cell: str, to_python: Callable[[str], str]) -> Iterator[str]:
    """Yield as Python the statements that parse, from a cell that does not."""
    blocks, start = START.split(cell), 0
    while start < len(blocks):
        for end in range(start + 1, len(blocks) + 1):
            try:
                code = to_python("".join(blocks[start:end]))
                complete = codeop.compile_command(code, symbol="exec")
            except (SyntaxError, ValueError):
                break
            if complete:
                yield code
                start = end - 1
                break
        start += 1


def is_blank(statement: ast.stmt) -> bool:
    """Tell whether this defines a function of nothing but a docstring and `...`."""
    return isinstance(statement, ast.FunctionDef) and all(
        isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)
        for line in statement.body
    )
