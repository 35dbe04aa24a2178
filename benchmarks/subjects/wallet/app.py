"""Accounts, transfers and refunds on SQLite, behind login tokens."""

import os
import re
import sqlite3

from web import Request, need, route, serve

db = sqlite3.connect(os.environ["DATABASE_URL"].removeprefix("sqlite:///"), isolation_level=None)
db.row_factory = sqlite3.Row
db.executescript("""
    PRAGMA synchronous = OFF;
    CREATE TABLE sessions (token TEXT, user TEXT);
    CREATE TABLE accounts (id INTEGER PRIMARY KEY, user TEXT, closed INTEGER DEFAULT 0);
    CREATE TABLE entries (id INTEGER PRIMARY KEY, account INTEGER, cents INTEGER);
    CREATE TABLE transfers (id INTEGER PRIMARY KEY, source INTEGER, sink INTEGER, cents INTEGER, undone);
""")


def one(sql: str, *values: object) -> sqlite3.Row:
    return db.execute(sql, values).fetchone()


def session(request: Request) -> sqlite3.Row:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    return need(one("SELECT * FROM sessions WHERE token = ?", token), 401)


def account(id: object) -> sqlite3.Row:
    return need(one("SELECT * FROM accounts WHERE id = ? AND NOT closed", str(id)), 404)


def own(request: Request, id: object) -> int:
    need(session(request)["user"] == account(id)["user"], 403)
    return account(id)["id"]


def cents_in(request: Request) -> int:
    text = need(re.fullmatch(r"[0-9]{1,6}\.[0-9]{2}", request.field("amount", str)), 422)[0]
    return need(int(text.replace(".", "")), 422)


def balance(id: int) -> int:
    return one("SELECT coalesce(sum(cents), 0) FROM entries WHERE account = ?", id)[0]


def book(id: int, cents: int) -> None:
    one("INSERT INTO entries (account, cents) VALUES (?, ?)", id, cents)


def shown(id: int) -> dict:
    return {"id": id, "balance": f"{balance(id) / 100:.2f}"}


@route("POST", "/login")
def login(request: Request) -> dict:
    one("INSERT INTO sessions VALUES (?, ?)", token := os.urandom(12).hex(), request.field("user", str))
    return {"token": token}


@route("POST", "/logout", 204)
def logout(request: Request) -> None:
    one("DELETE FROM sessions WHERE token = ?", session(request)["token"])


@route("POST", "/accounts", 201)
def open_account(request: Request) -> dict:
    return shown(db.execute("INSERT INTO accounts (user) VALUES (?)", [session(request)["user"]]).lastrowid)


@route("GET", "/accounts")
def accounts(request: Request) -> list:
    rows = db.execute("SELECT id FROM accounts WHERE user = ? AND NOT closed", [session(request)["user"]])
    return [shown(row["id"]) for row in rows]


@route("DELETE", "/accounts/*", 204)
def close(request: Request, id: str) -> None:
    need(balance(own(request, id)) == 0, 409)
    one("UPDATE accounts SET closed = 1 WHERE id = ?", id)


@route("POST", "/accounts/*/deposits", 201)
def deposit(request: Request, id: str) -> dict:
    book(mine := own(request, id), cents_in(request))
    return shown(mine)


@route("GET", "/accounts/*/entries")
def entries(request: Request, id: str) -> list:
    mine, limit, offset = own(request, id), request.number("limit", 10), request.number("offset", 0)
    sql = "SELECT cents FROM entries WHERE account = ? ORDER BY id DESC LIMIT ? OFFSET ?"
    return [f"{row[0] / 100:.2f}" for row in db.execute(sql, (mine, limit, offset))]


@route("POST", "/transfers", 201)
def transfer(request: Request) -> dict:
    session(request)
    source, sink, cents = request.field("from", int), request.field("to", int), cents_in(request)
    own(request, source)
    account(sink)
    need(source != sink, 409)
    need(balance(source) >= cents, 409)
    book(source, -cents)
    book(sink, cents)
    return {
        "id": db.execute("INSERT INTO transfers VALUES (NULL, ?, ?, ?, 0)", (source, sink, cents)).lastrowid
    }


@route("POST", "/transfers/*/refund", 204)
def refund(request: Request, id: str) -> None:
    session(request)
    _, source, sink, cents, undone = need(one("SELECT * FROM transfers WHERE id = ?", id), 404)
    own(request, sink)
    account(source)
    need(not undone, 409)
    need(balance(sink) >= cents, 409)
    one("UPDATE transfers SET undone = 1 WHERE id = ?", id)
    book(sink, -cents)
    book(source, cents)


serve()
