"""Mutation testing: small faults are put into a feature's code, to see whether its checks notice."""
