"""Reports and their expenses."""

from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from pydantic import BaseModel, Field
from sqlalchemy import select

from expenses.accounts import Caller, Database, router
from expenses.database import Expense, Report

app = FastAPI()
app.include_router(router)


class NewReport(BaseModel):
    title: str = Field(pattern=r"^[^\x00-\x1f]{1,80}$")


class NewExpense(BaseModel):
    cents: int = Field(strict=True, ge=1, le=500_000)


def own_report(report_id: int, caller: Caller, database: Database):
    report = database.get(Report, report_id)
    if report is None or report.owner_id != caller:
        raise HTTPException(404, "No such report.")
    return report


OwnReport = Annotated[Report, Depends(own_report)]


def own_draft(report: OwnReport):
    if report.submitted:
        raise HTTPException(409, "The report is submitted.")
    return report


OwnDraft = Annotated[Report, Depends(own_draft)]


def shown(report):
    return {
        "id": report.id,
        "title": report.title,
        "submitted": report.submitted,
        "expenses": [{"id": expense.id, "cents": expense.cents} for expense in report.expenses],
        "total": sum(expense.cents for expense in report.expenses),
    }


@app.get("/health")
def health():
    return {}


@app.post("/reports", status_code=201)
def start_report(given: NewReport, caller: Caller, database: Database):
    report = Report(owner_id=caller, title=given.title)
    database.add(report)
    database.commit()
    return shown(report)


@app.get("/reports")
def list_reports(caller: Caller, database: Database):
    reports = database.scalars(select(Report).where(Report.owner_id == caller).order_by(Report.id))
    return [shown(report) for report in reports]


@app.get("/reports/{report_id}")
def read_report(report: OwnReport):
    return shown(report)


@app.post("/reports/{report_id}/expenses", status_code=201)
def add_expense(given: NewExpense, report: OwnDraft, database: Database):
    expense = Expense(report_id=report.id, cents=given.cents)
    database.add(expense)
    database.commit()
    return {"id": expense.id, "cents": expense.cents}


@app.delete("/reports/{report_id}/expenses/{expense_id}", status_code=204)
def remove_expense(expense_id: int, report: OwnDraft, database: Database):
    expense = database.get(Expense, expense_id)
    if expense is None or expense.report_id != report.id:
        raise HTTPException(404, "No such expense.")
    database.delete(expense)
    database.commit()


@app.post("/reports/{report_id}/submit")
def submit_report(report: OwnDraft, database: Database):
    report.submitted = True
    database.commit()
    return shown(report)
