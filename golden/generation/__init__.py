"""Fresh inputs for a target, chosen with the help of its golden."""
