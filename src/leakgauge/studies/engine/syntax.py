"""What a Python file does and what it imports, read from its syntax tree without running it."""

import ast
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

Import = tuple[str, str]
"""A module and a name taken from it, or WHOLE where any of its names may be used."""

WHOLE = "*"


@dataclass(frozen=True)
class Outline:
    digest: str
    """Unchanged by comments, docstrings and layout."""
    imports: list[Import]
    lazy: dict[str, str]
    """Names imported under `TYPE_CHECKING`, which a package may load on first use, and their modules."""
    data_files: list[str]
    """The module's `DATA_FILES`: paths, relative to it, of files whose content it depends on."""


def outline(source: bytes, package: str) -> Outline:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_docstring(statement)]
    digest = hashlib.sha256(ast.dump(tree).encode()).hexdigest()
    lazy: dict[str, str] = {}
    data_files: list[str] = []
    for statement in tree.body:
        match statement:
            case ast.If(test=ast.Name(id="TYPE_CHECKING")):
                lazy.update((name, module) for node in statement.body for module, name in _imports(node, package))
                statement.body = []
            case ast.Assign(targets=[ast.Name(id="DATA_FILES")], value=ast.Tuple(elts=paths) | ast.List(elts=paths)):
                data_files = [str(path.value) for path in paths if isinstance(path, ast.Constant)]
    return Outline(digest, list(_imports(tree, package)), lazy, data_files)


def _is_docstring(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _imports(tree: ast.AST, package: str) -> Iterator[Import]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, WHOLE) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = package.rsplit(".", node.level - 1)[0] if node.level else ""
            module = ".".join(part for part in (parent, node.module) if part)
            yield from ((module, alias.name) for alias in node.names)
