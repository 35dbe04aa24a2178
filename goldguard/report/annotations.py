"""Failures as GitHub Actions annotations, on the spec's lines."""


def annotation(file: str, line: int, title: str, message: str) -> str:
    raise NotImplementedError
