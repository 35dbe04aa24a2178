"""JavaScript and TypeScript, with Vitest, Jest, `node --test` and Stryker."""
