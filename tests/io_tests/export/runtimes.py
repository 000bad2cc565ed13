"""The real runtimes of the exports. The tests and benchmarks/exports.py both use them.

Each gives a line for each row, which holds the row's outcome for each target.
"""

import json
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import pandas as pd

from lfitx._core import cells

NO_POSTGRES = (
    "no PostgreSQL server is named in LFITX_POSTGRES: try scripts/with-postgres.sh make test"
)
_DRIVERS = {"sqlite": "sqlite3", "duckdb": "duckdb", "postgres": "psycopg"}
_TYPES = {"b": "BOOLEAN", "i": "BIGINT", "f": "DOUBLE PRECISION"}


def in_python(program, rows):
    table = pd.DataFrame(program.predict(rows)).astype(object)
    return [list(map(cells.plain, line)) for line in table.to_numpy().tolist()]


def module_of(program):
    names = {}
    exec(program.export("python"), names)
    return names


def in_module(program, rows):
    answers = map(module_of(program)["predict"], rows.to_dict("records"))
    return [list(x.values()) if isinstance(x, dict) else [x] for x in answers]


def in_prolog(program, rows):
    """It takes programs with one target, whose outcomes are plain text. So does ``in_clingo``."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.pl").write_text(program.export("prolog"), encoding="utf-8")
        Path(folder, "facts.pl").write_text(program.facts(rows), encoding="utf-8")
        goal = "consult(facts), forall(predict(_, _, Value), writeln(Value))"
        command = ["swipl", "--on-error=status", "-g", goal, "-t", "halt", "program.pl"]
        return [[x] for x in subprocess.check_output(command, cwd=folder, text=True).splitlines()]


def in_clingo(program, rows):
    import clingo

    control = clingo.Control()
    control.add(program.export("asp") + program.facts(rows, format="asp"))
    control.ground([("base", [])])
    with control.solve(yield_=True) as answers:
        atoms = [atom for atom in answers.model().symbols(shown=True) if atom.name == "predict"]
    return [[atom.arguments[2].string] for atom in sorted(atoms)]


class Database:
    """A connection to "sqlite", "duckdb" or "postgres", and the dialect to export for it."""

    def __init__(self, name, dialect):
        self.name, self.dialect = name, dialect
        driver = import_module(_DRIVERS[name])
        if name == "postgres":
            self.connection = driver.connect(os.environ["LFITX_POSTGRES"], autocommit=True)
            self.connection.execute("SET search_path = pg_temp")  # Tables end with the connection.
        else:
            self.connection = driver.connect(":memory:")
        self.error = driver.Error
        self.execute, self.close = self.connection.execute, self.connection.close

    def load(self, rows, kind=None):
        """Make the table ``data``, with one type for all columns or else the nearest to each."""
        self.execute("DROP TABLE IF EXISTS data")
        kinds = [kind or self._type(dtype) for dtype in rows.infer_objects().dtypes]
        quoted = ['"' + name.replace('"', '""') + '"' for name in rows]
        self.execute(f"CREATE TABLE data ({', '.join(map('{} {}'.format, quoted, kinds))})")
        lines = rows.astype(object).where(rows.notna(), None).to_numpy().tolist()
        if self.name == "postgres":
            with self.connection.cursor().copy("COPY data FROM STDIN") as copy:
                for line in lines:
                    copy.write_row(line)
            return
        marks = ", ".join([f"({', '.join('?' * len(quoted))})"] * len(lines))
        self.execute(f"INSERT INTO data VALUES {marks}", [cell for line in lines for cell in line])

    def take(self, frame):
        """Make the table ``data`` from a frame, in the way that is usual for each database."""
        self.execute("DROP TABLE IF EXISTS data")
        if self.name == "sqlite":
            frame.to_sql("data", self.connection, index=False)
        elif self.name == "duckdb":
            self.connection.from_df(frame).create("data")
        else:
            self.load(frame)

    def result(self, program):
        cursor = self.execute(program.export("sql", dialect=self.dialect))
        names = [column[0] for column in cursor.description]
        return pd.DataFrame(cursor.fetchall(), columns=names, dtype=object)

    def predictions(self, program):
        return self.result(program).iloc[:, -len(program.targets) :].to_numpy().tolist()

    @staticmethod
    def _type(dtype):
        if dtype.kind == "M":
            return "TIMESTAMPTZ" if getattr(dtype, "tz", None) else "TIMESTAMP"
        return "REAL" if dtype == "float32" else _TYPES.get(dtype.kind, "VARCHAR")


class DecisionEngine:
    """The PMML engine "pypmml" or "jpmml", in a process of its own, as Java takes over signals."""

    def __init__(self, name):
        command = [sys.executable, Path(__file__).with_name("pmml_worker.py"), name]
        self._worker = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def result(self, document, rows):
        records = rows.astype(object).where(rows.notna(), None).to_dict("records")
        print(json.dumps([document, records], default=str), file=self._worker.stdin, flush=True)
        answer = json.loads(self._worker.stdout.readline())
        if isinstance(answer, str):
            raise RuntimeError(answer)
        return pd.DataFrame(answer, dtype=object)

    def close(self):
        self._worker.communicate()
