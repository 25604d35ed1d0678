import ast
from collections import defaultdict
from pathlib import Path

import ovarian_desktop


def test_no_class_name_is_used_twice():
    package, files = Path(ovarian_desktop.__file__).parent, defaultdict(list)
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ClassDef):
                files[node.name].append(path.relative_to(package).as_posix())
    assert files["Window"] == ["ui/window.py"]
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
