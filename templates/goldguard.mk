# goldguard's targets. Options go in ARGS: make drift ARGS="--feature 001-cart"
GOLDGUARD ?= goldguard

# Being included must not change what a bare `make` does.
goldguard_default_goal := $(.DEFAULT_GOAL)

.PHONY: drift verify
drift verify:
	@$(GOLDGUARD) $@ $(ARGS)

.DEFAULT_GOAL := $(goldguard_default_goal)
