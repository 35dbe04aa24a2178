"""Reading a claim, and writing its report."""

import csv
import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

from rates import Refusal

COLUMNS = ["date", "item", "amount", "currency"]
BAD_CLAIM = 2


@dataclass(frozen=True)
class Expense:
    day: date
    item: str
    amount: Decimal
    currency: str


def read_claim(path: Path) -> list[Expense]:
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            rows = csv.reader(file)
            if next(rows, None) != COLUMNS:
                raise ValueError(f"the columns must be {','.join(COLUMNS)}")
            return [_expense(*row) for row in rows if row]
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}", BAD_CLAIM) from None
    except (ValueError, csv.Error) as error:
        raise Refusal(f"{path}, line {rows.line_num}: {error}", BAD_CLAIM) from None


def _expense(*row: str) -> Expense:
    day, item, amount, currency = row
    if not re.fullmatch(r"[0-9]+(\.[0-9]{1,3})?", amount):
        raise ValueError(f"'{amount}' is not an amount")
    if not re.fullmatch(r"[A-Z]{3}", currency):
        raise ValueError(f"'{currency}' is not a currency code")
    return Expense(date.fromisoformat(day), item, Decimal(amount), currency)


def write_report(path: Path, lines: list[tuple[Expense, Decimal]]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        report = csv.writer(file, lineterminator="\n")
        report.writerow([*COLUMNS, "eur"])
        report.writerows([line.day, line.item, line.amount, line.currency, euros] for line, euros in lines)
