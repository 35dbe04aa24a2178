"""OpenAPI contracts: finding a target's files, and holding its replies to them."""
