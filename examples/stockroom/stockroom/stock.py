"""The stock of each article."""

from collections import Counter


class Stock:
    def __init__(self) -> None:
        self._pieces: Counter[str] = Counter()

    def level(self, article: str) -> int:
        return self._pieces[article.casefold()]

    def receive(self, article: str, pieces: int) -> None:
        self._pieces[article.casefold()] += pieces

    def pick(self, article: str, pieces: int) -> None:
        if pieces > self.level(article):
            raise ValueError(f"only {self.level(article)} in stock")
        self._pieces[article.casefold()] -= pieces

    def count(self, article: str, found: int) -> int:
        """Correct the record, and return the shortage."""
        shortage = self.level(article) - found
        self._pieces[article.casefold()] = found
        return shortage
