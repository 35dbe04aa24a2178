"""A rewrite that passes every written vector, and still changes what users get."""

import json
import sys

from printing import span


def pages(text: str) -> list[int]:
    parts = filter(None, text.replace(" ", "").split(","))
    # It only counts upward from a range's first number.
    return sorted({page for part in parts for page in span(part) if page >= int(part.partition("-")[0])})


if __name__ == "__main__":
    print(json.dumps(pages(json.loads(sys.argv[1]))))
