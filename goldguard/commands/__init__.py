"""What each task does once its options are read: call the stages, and print the result."""
