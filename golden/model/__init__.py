"""The data that the stages share: targets, goldens, vectors, outcomes and artifacts."""
