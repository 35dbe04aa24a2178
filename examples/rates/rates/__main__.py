"""python -m rates CLAIM: convert the claim, and print its total in euros."""

import os
import sqlite3
import sys
from contextlib import closing
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from rates import Refusal
from rates.claim import read_claim, write_report
from rates.source import rate_for

CENT = Decimal("0.01")


def convert(claim: Path, database: sqlite3.Connection) -> Decimal:
    lines = []
    for expense in read_claim(claim):
        exact = expense.amount * rate_for(database, expense.day, expense.currency)
        lines.append((expense, exact.quantize(CENT, ROUND_HALF_UP)))
    total = sum((euros for _, euros in lines), Decimal("0.00"))
    write_report(Path("reports") / claim.name, lines)
    with database:
        database.execute("insert into claims (name, total_eur) values (?, ?)", (claim.name, str(total)))
    claim.unlink()
    return total


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    with closing(sqlite3.connect(os.environ["DATABASE_URL"].removeprefix("sqlite:///"))) as database:
        try:
            print(f"{convert(Path(sys.argv[1]), database)} EUR")
        except Refusal as refusal:
            print(f"rates: {refusal}", file=sys.stderr)
            return refusal.status
    return 0


if __name__ == "__main__":
    sys.exit(main())
