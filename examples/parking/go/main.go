// Command parking is the exit barrier's fee calculator: it reads a ticket on stdin and prints its receipt.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
)

func run(in io.Reader, out io.Writer) error {
	ticket, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	parked, err := readStay(ticket)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(quote(parked))
}

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "parking:", err)
		os.Exit(2)
	}
}
