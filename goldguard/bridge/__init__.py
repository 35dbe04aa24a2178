"""Adapters that give the lock and the mutation stage what they need of the oracle."""
