"""Read a ticket on stdin and print its receipt."""

import json
import sys

from parking.fee import quote


def main() -> int:
    try:
        ticket = json.load(sys.stdin)
    except (ValueError, RecursionError):
        return refuse("the ticket must be JSON")
    try:
        receipt = quote(ticket)
    except ValueError as error:
        return refuse(str(error))
    print(json.dumps(receipt))
    return 0


def refuse(reason: str) -> int:
    print(f"parking: {reason}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
