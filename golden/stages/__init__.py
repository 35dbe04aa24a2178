"""The stages of the oracle. Each reads files and writes files, and can run alone."""
