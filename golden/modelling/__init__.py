"""Running a golden's `Model`: holding authored scenarios to it, and searching it for further ones.

This runs in a worker, in the project's Python, so it keeps to the stdlib of 3.8.
"""
