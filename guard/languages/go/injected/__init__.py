"""The program that stands in for `go` during a run. It imports nothing of goldguard."""
