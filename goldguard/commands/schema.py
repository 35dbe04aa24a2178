"""`goldguard schema`."""

import json

from goldguard.core.settings import SETTINGS_SCHEMA
from goldguard.golden.vectors.schema import VECTORS_SCHEMA


def print_schema(of_settings: bool) -> None:
    print(json.dumps(SETTINGS_SCHEMA if of_settings else VECTORS_SCHEMA, indent=2))
