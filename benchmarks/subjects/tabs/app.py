"""Shared expenses, in cents: who paid for whom, and who owes what."""

import json
import os
import sys

state = {"last": 0, "people": [], "expenses": {}}
if os.path.exists("tabs.json"):
    with open("tabs.json") as file:
        state = json.load(file)
people, expenses = state["people"], state["expenses"]


def need(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(problem)


def balance(name: str) -> int:
    total = 0
    for payer, cents, sharers in expenses.values():
        share, rest = divmod(cents, len(sharers))
        total += cents if name == payer else 0
        # The odd cents fall to the first in the alphabet.
        total -= share + (sorted(sharers).index(name) < rest) if name in sharers else 0
    return total


def join(name: str) -> None:
    need(name not in people, "already here")
    people.append(name)


def leave(name: str) -> None:
    need(name in people, "no such person")
    need(balance(name) == 0, "not settled")
    people.remove(name)


def pay(payer: str, cents: str, _: str = "--for", names: str = "") -> None:
    sharers = list(dict.fromkeys(names.split(","))) if names else people
    need(all(name in people for name in [payer, *sharers]), "no such person")
    state["last"] += 1
    expenses[f"e{state['last']}"] = [payer, int(cents), sharers]
    print(f"Recorded e{state['last']}")


def amend(id: str, cents: str) -> None:
    check_open(id)
    expenses[id][1] = int(cents)


def void(id: str) -> None:
    check_open(id)
    del expenses[id]


def check_open(id: str) -> None:
    need(id in expenses, "no such expense")
    payer, _, sharers = expenses[id]
    need({payer, *sharers} <= set(people), "someone in it has left")


def balances() -> None:
    for name in sorted(people, key=lambda name: (-balance(name), name)):
        print(name, balance(name))


commands = {command.__name__: command for command in (join, leave, pay, amend, void, balances)}
commands[sys.argv[1]](*sys.argv[2:])
with open("tabs.json", "w") as file:
    json.dump(state, file)
