"""Plant a bug in a temporary copy of this project, and run `goldguard drift` there.

Options that are not listed here, such as --seed 7, go to `goldguard drift`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from goldguard.core.postgres.programs import programs_folder

RIGHT = "def read_report(report: OwnReport):"
WRONG = """def read_report(report_id: int, caller: Caller, database: Database):
    report = database.get(Report, report_id)
    if report is None or not report.submitted:
        report = own_report(report_id, caller, database)"""


def replace(path, old, new):
    text = path.read_text()
    if text.count(old) != 1:
        sys.exit(f"{path.name} must hold this text exactly once: {old}")
    path.write_text(text.replace(old, new))


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--sqlite", action="store_true", help="use SQLite even where there is PostgreSQL")
    options, for_drift = parser.parse_known_args()
    has_postgres = programs_folder() is not None or os.environ.get("GOLDGUARD_POSTGRES_URL")
    with tempfile.TemporaryDirectory(prefix="expenses-") as folder:
        left_out = shutil.ignore_patterns(".venv", "__pycache__", "goldguard")
        copy = shutil.copytree(Path(__file__).parent, Path(folder, "expenses"), ignore=left_out)
        if options.sqlite or not has_postgres:
            reason = "You asked for SQLite" if options.sqlite else "PostgreSQL was not found"
            print(f"{reason}, so the copy has `database: sqlite`.", file=sys.stderr)
            vectors = copy / "specs/001-expense-reports/vectors.yaml"
            replace(vectors, "database: postgres", "database: sqlite")
        replace(copy / "expenses/app.py", RIGHT, WRONG)
        print("Planted in a copy: any user can read a submitted report.", file=sys.stderr)
        # The copy has no .venv, so `python` and `alembic` must be found beside this interpreter.
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
        environment = os.environ | {"PATH": path, "SPECIFY_INIT_DIR": str(copy)}
        command = [sys.executable, "-m", "goldguard", "drift", *for_drift]
        return subprocess.run(command, cwd=copy, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main())
