"""`acceptance-tests.md`: which test checks which criterion, what is waived, and the lock's notes."""
