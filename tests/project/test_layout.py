"""Imports go one way, along the flow of data."""

import ast
import re
from collections import Counter, defaultdict
from functools import cache
from graphlib import TopologicalSorter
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


@cache
def declarations(file):
    """Give a file's imports and the names of its classes, at any depth."""
    nodes = list(ast.walk(ast.parse(file.read_text())))
    imported = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    return imported, [node.name for node in nodes if isinstance(node, ast.ClassDef)]


def imports(file):
    for node in declarations(file)[0]:
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        else:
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
        for name in declarations(file)[1]:
            homes[name.lstrip("_")].append(str(file.relative_to(ROOT)))
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def modules():
    files = [*ROOT.glob("lfitx/**/*.py"), *ROOT.glob("fairsample/**/*.py")]
    return {".".join(f.relative_to(ROOT).with_suffix("").parts): f for f in files}


def import_graph():
    """Give the modules that each module imports, inside functions too."""
    known = modules()
    return {
        name: {x for parts in imports(file) for x in (".".join(parts), ".".join(parts[:-1]))}
        & known.keys()
        for name, file in known.items()
    }


def test_no_import_goes_in_a_circle():
    assert list(TopologicalSorter(import_graph()).static_order())


def test_no_folder_or_package_has_grown_too_large():
    files = [file for name, file in modules().items() if file.stem != "__init__"]
    crowded = [x.name for x, count in Counter(f.parent for f in files).items() if count > 25]
    lines = Counter()
    for file in ROOT.glob("lfitx/**/*.py"):
        lines[file.relative_to(ROOT).parts[1]] += file.read_text().count("\n")
    assert set(crowded) <= {"_core"}
    assert max(lines.values()) <= 0.3 * lines.total()


def test_computation_imports_nothing_that_presents():
    graph = import_graph()
    reached = {name for name in graph if name.endswith(".compute")}
    assert reached
    while more := {x for name in reached for x in graph[name]} - reached:
        reached |= more
    presenting = re.compile(r"_pages|_audit\.(.*\.)?(sentences|charts|wording|naming|question)$")
    assert [name for name in reached if presenting.search(name)] == []


def test_the_architecture_page_shows_a_real_question():
    source = (ROOT / "lfitx/_audit/questions/proxies/question.py").read_text()
    assert source[source.index("QUESTION =") :] in (ROOT / "docs/architecture.md").read_text()
