from goldguard.guard.suites.commands import shell_line as shell_line
