"""A package manager's bookkeeping: what is installed, what needs it, and what is pinned."""

import json
import os
import sys

state = {"known": {}, "installed": {}, "pinned": []}
if os.path.exists("packages.json"):
    with open("packages.json") as file:
        state = json.load(file)
known, installed, pinned = state["known"], state["installed"], state["pinned"]


def need(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(problem)


def is_needed(name: str) -> bool:
    return any(name in known[other] for other in installed)


def publish(name: str, *needs: str) -> None:
    need(name not in known, "already published")
    need(all(other in known for other in needs), "unknown dependency")
    known[name] = needs


def pull(name: str) -> None:
    for other in known[name]:
        pull(other)
    installed.setdefault(name, "auto")


def install(name: str) -> None:
    need(name in known, "unknown package")
    pull(name)
    installed[name] = "manual"


def remove(name: str) -> None:
    need(name in installed and name not in pinned, "not installed, or pinned")
    need(not is_needed(name), "still needed")
    del installed[name]


def pin(name: str) -> None:
    need(name in installed, "not installed")
    if name not in pinned:
        pinned.append(name)


def unpin(name: str) -> None:
    need(name in pinned, "not pinned")
    pinned.remove(name)


def is_orphan(name: str) -> bool:
    return installed[name] == "auto" and name not in pinned and not is_needed(name)


def prune() -> None:
    before = len(installed)
    while orphans := list(filter(is_orphan, installed)):
        for name in orphans:
            del installed[name]
    print("Removed", before - len(installed))


def show() -> None:
    for name in sorted(installed):
        print(name, installed[name])


commands = {command.__name__: command for command in (publish, install, remove, pin, unpin, prune, show)}
commands[sys.argv[1]](*sys.argv[2:])
with open("packages.json", "w") as file:
    json.dump(state, file)
