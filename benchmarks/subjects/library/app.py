"""A lending library: UUIDs, due dates, fines and a queue of holds."""

import re
import uuid
from datetime import date, timedelta

from web import Refusal, Request, need, route, serve

MOST_LOANS, DAYS, FINE, MOST_FINE = 2, timedelta(14), 25, 500
books: dict[str, dict] = {}
members: dict[str, dict] = {}
loans: dict[str, dict] = {}


def add(table: dict, **fields: object) -> dict:
    id = str(uuid.uuid4())
    table[id] = {"id": id, **fields}
    return table[id]


def find(table: dict, id: str) -> dict:
    return need(table.get(id), 404)


def day_in(request: Request) -> date:
    try:
        return date.fromisoformat(need(re.fullmatch(r"20..-..-..", request.field("on", str)), 422)[0])
    except ValueError:
        raise Refusal(422) from None


def loans_of(key: str, thing: dict) -> list:
    return [loan for loan in loans.values() if loan[key] == thing["id"]]


@route("POST", "/books", 201)
def add_book(request: Request) -> dict:
    return add(books, title=request.field("title", str), holds=[])


@route("GET", "/books/*")
def get_book(_: Request, id: str) -> dict:
    return find(books, id)


@route("POST", "/members", 201)
def join(request: Request) -> dict:
    return add(members, name=request.field("name", str), owes=0)


@route("GET", "/members/*")
def get_member(_: Request, id: str) -> dict:
    return find(members, id)


@route("DELETE", "/members/*", 204)
def leave(_: Request, id: str) -> None:
    need(not loans_of("member", find(members, id)), 409)
    del members[id]
    for book in books.values():
        book["holds"] = [held for held in book["holds"] if held != id]


@route("POST", "/books/*/holds", 201)
def hold(request: Request, id: str) -> dict:
    book, member = find(books, id), find(members, request.field("member", str))
    need(member["id"] not in book["holds"], 409)
    book["holds"].append(member["id"])
    return book


@route("POST", "/loans", 201)
def lend(request: Request) -> dict:
    due = day_in(request) + DAYS
    book, member = find(books, request.field("book", str)), find(members, request.field("member", str))
    need(not loans_of("book", book), 409)
    need(book["holds"][:1] in ([], [member["id"]]), 409)
    need(len(loans_of("member", member)) < MOST_LOANS, 409)
    book["holds"] = book["holds"][1:]
    return add(loans, book=book["id"], member=member["id"], due=str(due))


@route("POST", "/loans/*/renewal")
def renew(_: Request, id: str) -> dict:
    loan = find(loans, id)
    need(not books[loan["book"]]["holds"], 409)
    loan["due"] = str(date.fromisoformat(loan["due"]) + DAYS)
    return loan


@route("POST", "/loans/*/return")
def take_back(request: Request, id: str) -> dict:
    day, loan = day_in(request), find(loans, id)
    fine = min(MOST_FINE, FINE * max(0, (day - date.fromisoformat(loan["due"])).days))
    members[loan["member"]]["owes"] += fine
    del loans[id]
    return {"fine": fine}


serve()
