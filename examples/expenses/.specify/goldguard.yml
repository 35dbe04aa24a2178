# The target is described beside its scenarios, in specs/001-expense-reports/vectors.yaml.
