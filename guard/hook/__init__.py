"""The hook that coding agents call around each tool call.

It starts afresh for every call, so its common paths import next to nothing: no `json`, `typing`,
`pathlib` or `subprocess`. Whatever only some calls need is imported where it is used.
"""
