"""Go, with `go test` and gremlins."""
