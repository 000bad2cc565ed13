"""Imports go one way, along the flow of data."""

import ast
from collections import defaultdict
from pathlib import Path

import pytest

import fairsample
import lfitx

ROOT = Path(__file__).parents[2]

# A part may import only from the lines above its own.
STAGES = [
    {"_moved", "_version"},
    {"_core"},
    {"_io", "_discretize", "_engines", "_stats"},
    {"_written"},
    {"_analysis", "stats", "datasets"},
    {"_program"},
    {"_learn"},
    {"_population", "dynamics"},
    {"_pages"},
    {"_audit", "_repair", "_balance", "_tuning"},
    {"_review", "_check"},
    {"_cli", "plots"},
    {"__init__", "__main__"},
]
LEVEL = {part: level for level, parts in enumerate(STAGES) for part in parts}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_imports_follow_the_stages():
    upward = []
    for file in ROOT.glob("lfitx/**/*.py"):
        own = file.relative_to(ROOT).parts[1].removesuffix(".py")
        used = {name[1] for name in imports(file) if name[0] == "lfitx"} - {own}
        upward += [(str(file.relative_to(ROOT)), x) for x in used if LEVEL[x] >= LEVEL[own]]
    assert upward == []


@pytest.mark.parametrize(
    ("package", "library", "allowed"),
    [
        ("fairsample", "lfitx", []),
        ("lfitx", "pyswip", ["prolog_worker.py"]),
        ("lfitx", "clingo", ["asp.py"]),
        ("lfitx", "pylfit", []),
    ],
)
def test_a_library_is_imported_only_where_it_belongs(package, library, allowed):
    files = ROOT.glob(f"{package}/**/*.py")
    assert [f.name for f in files if any(name[0] == library for name in imports(f))] == allowed


def test_lfitx_uses_only_the_public_names_of_fairsample():
    used = [name for file in ROOT.glob("lfitx/**/*.py") for name in imports(file)]
    assert {name[1] for name in used if name[0] == "fairsample"} <= set(fairsample.__all__)


@pytest.mark.parametrize("package", [lfitx, fairsample])
def test_every_public_name_loads_and_is_documented(package):
    names = [name for name in package.__all__ if name != "__version__"]
    assert [name for name in names if not getattr(package, name).__doc__] == []


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in (*ROOT.glob("lfitx/**/*.py"), *ROOT.glob("fairsample/**/*.py")):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(str(file.relative_to(ROOT)))
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
