"""What both halves stand on. It imports neither `golden` nor `guard`."""
