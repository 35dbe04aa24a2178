"""The git repository: reading its history, and making commits that can be taken back."""
