"""Examples that a spec states in literals, and scenarios that come close to one."""

from goldguard.golden.literals.examples import find_examples
from goldguard.golden.literals.input_types import find_input_types
from goldguard.golden.literals.near import NearExample, find_near_examples
from goldguard.golden.literals.pairs import Example

__all__ = ["Example", "NearExample", "find_examples", "find_input_types", "find_near_examples"]
