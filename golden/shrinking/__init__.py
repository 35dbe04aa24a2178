"""Making a failing input as small as it can be while it fails the same way."""
