"""Running vectors on programs and functions, the real ones and the goldens alike."""
