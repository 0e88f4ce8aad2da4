"""Rules of the package's layout that import-linter cannot state."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
NODES = [
    (path.relative_to(ROOT), node)
    for path in (ROOT / "manasci").rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]
OTHER_LIBRARIES = {"_replace", "_asdict", "_fields", "_repr_html_"}


def test_no_package_imports_anothers_private_modules_or_names():
    found = []
    for path, node in NODES:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                parts = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".")
                root, other, *rest = [*parts.split("."), ""]
                is_foreign = root == "manasci" and other != path.parts[1] and other[:1] != "_"
                if is_foreign and any(part.startswith("_") for part in rest):
                    found.append(f"{path}: {parts}")
    assert not found


def test_a_package_reads_only_the_private_attributes_that_its_own_classes_have():
    own, read = defaultdict(set), []
    for path, node in NODES:
        package = path.parts[1]
        if isinstance(node, ast.ClassDef):
            for line in node.body:
                targets = getattr(line, "targets", [getattr(line, "target", line)])
                names = (getattr(t, "id", None) or getattr(t, "name", None) for t in targets)
                own[package].update(names)
        elif isinstance(node, ast.Attribute) and node.attr[0] == "_" != node.attr[1:2]:
            if isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
                own[package].add(node.attr)
            elif node.attr not in OTHER_LIBRARIES:
                read.append((package, node.attr, f"{path}:{node.lineno}"))
    assert not [(place, name) for package, name, place in read if name not in own[package]]


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path, node in NODES:
        if isinstance(node, ast.ClassDef):
            homes[node.name].append(str(path))
    assert not {name: paths for name, paths in homes.items() if len(paths) > 1}
