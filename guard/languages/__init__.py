"""The languages whose tests goldguard can find, run, freeze and mutate: one package each."""
