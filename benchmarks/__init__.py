"""Speed and power, each measured as a ratio within one run. `make bench` runs them all."""
