// Stryker's configuration for a run by goldguard: the project's own, with our scope, limits and reporters.
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";

const request = JSON.parse(readFileSync(process.env.GOLDGUARD_STRYKER, "utf8"));
const own = request.own.endsWith(".json")
  ? JSON.parse(readFileSync(request.own, "utf8").replace(/^\uFEFF/, ""))
  : (await import(pathToFileURL(request.own))).default;

// With no test to run, Stryker only lists the mutants, for the vectors.
const listOnly = { testRunner: "command", commandRunner: { command: "true" }, testRunnerNodeArgs: [] };

export default {
  ...(request.build ? { buildCommand: request.build } : {}),
  ...own,
  ...(request.hasTests ? {} : listOnly),
  ...request.options,
  inPlace: true, // The project is a throw-away one already.
  tempDirName: ".stryker-tmp/node_modules", // Its backups of the tests must lie where no runner looks.
  ignorePatterns: [...(own.ignorePatterns ?? []), ".venv", "venv", ".specify"],
  // The code's author could switch off the mutants that survive.
  mutator: { ...own.mutator, excludedMutations: [] },
  ignorers: [],
  ignoreStatic: false,
  incremental: false,
  dryRunOnly: false,
  allowEmpty: false,
  appendPlugins: [...(own.appendPlugins ?? []), fileURLToPath(new URL("reporter.mjs", import.meta.url))],
  reporters: ["goldguard"],
  thresholds: { high: 80, low: 60, break: null },
  allowConsoleColors: false,
  fileLogLevel: "off",
};
