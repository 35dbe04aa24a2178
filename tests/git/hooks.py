"""git hooks for the tests."""

IN_SECOND_COMMIT = "git diff --cached --name-only | grep -q lock.json"


def hook(cart, script, name="pre-commit"):
    cart.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"}).shell(f"chmod +x .git/hooks/{name}")
    return cart
