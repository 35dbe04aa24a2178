"""Reading a project's source without running it, in ways that suit every language."""
