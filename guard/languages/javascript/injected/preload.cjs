// Loaded into every Node.js process of a test command. In Vitest and Jest it adds our reporter.
"use strict";
const fs = require("fs");
const path = require("path");

const VITEST = /\/vitest\/(vitest\.mjs|dist\/cli(-wrapper)?\.m?js)$/;
const JEST = /\/(jest(-cli)?\/bin\/jest\.js|react-scripts\/scripts\/test\.js)$/;
const NO_RUN = /^(list|bench|init|--version|--help|--listTests|--showConfig|--clearCache)$/;
// These stop at the first failure, wait for edits, or save wrong output as the right one.
const UNWANTED = /^(--bail(=.*)?|-b|--watch(All)?(=.*)?|-u|--update(Snapshot)?(=.*)?)$/;

function adopt(extra) {
  const report = require("./report.cjs");
  const given = process.argv.slice(2);
  const kept = given.filter((word, at) => !UNWANTED.test(word) && !(given[at - 1] === "--bail" && /^\d+$/.test(word)));
  const folder = report.claimFolder();
  const wanted = JSON.parse(fs.readFileSync(path.join(folder, "request.json"), "utf8")).files;
  process.argv.splice(2, Infinity, ...kept, ...extra(kept, wanted, folder));
}

// Vite 6 loads no file from outside the project, but leaves whatever lies in a node_modules folder to Node.js.
function vitestReporter(scratch) {
  const folder = path.join(scratch, "node_modules", String(process.pid));
  const reporter = require("url").pathToFileURL(path.join(__dirname, "vitest_reporter.mjs"));
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "reporter.mjs"), `export { default } from ${JSON.stringify(reporter)};`);
  return path.join(folder, "reporter.mjs");
}

function vitestArguments(given, wanted, scratch) {
  process.env.CI = "true"; // Or it would write the snapshots that are missing.
  const has = (flag) => given.some((word) => word.split("=")[0] === flag);
  return [
    ...(has("--run") ? [] : ["--run"]),
    ...(wanted.length && !has("--passWithNoTests") ? ["--passWithNoTests"] : []),
    "--bail=0",
    ...wanted,
    ...(has("--reporter") ? [] : ["--reporter=default"]),
    `--reporter=${vitestReporter(scratch)}`,
  ];
}

function jestArguments(given, wanted) {
  return [
    ...(given.includes("--ci") ? [] : ["--ci"]),
    ...(wanted.length && !given.includes("--passWithNoTests") ? ["--passWithNoTests"] : []),
    "--watchAll=false",
    "--bail=0",
    ...wanted.map((file) => file.replace(/[^\w/]/g, ".")),
    ...(given.some((word) => word.startsWith("--reporters")) ? [] : ["--reporters=default"]),
    `--reporters=${path.join(__dirname, "jest_reporter.cjs")}`,
  ];
}

// `node --test` cannot be told to leave out files that its command names, so their processes end at once.
function leaveUnlessWanted(main) {
  const request = JSON.parse(fs.readFileSync(path.join(process.env.GOLDGUARD_RUN, "request.json"), "utf8"));
  if (request.exactly && !request.files.includes(main)) process.exit(0);
}

// `node --test` runs each file in a child, where the code under test shares `assert` with the tests.
function watchAssert() {
  const assert = require("assert");
  const report = require("./report.cjs");
  report.claimFolder();
  const before = [assert, assert.strict].flatMap((holder) =>
    Object.entries(holder).map(([name, value]) => ({ holder, name, value })),
  );
  process.on("exit", () => {
    const replaced = before.find(({ holder, name, value }) => holder[name] !== value);
    if (!replaced) return;
    const write = report.open("node");
    write("problem", { file: process.argv[1], message: `Something replaced assert.${replaced.name}.`, tampering: true });
    write("end");
  });
}

if (process.env.GOLDGUARD_RUN && fs.existsSync(process.argv[1] || "")) {
  const main = fs.realpathSync(process.argv[1]);
  const runsTests = !process.argv.slice(2).some((word) => NO_RUN.test(word));
  if (process.env.NODE_TEST_CONTEXT) leaveUnlessWanted(main);
  if (process.env.NODE_TEST_CONTEXT) watchAssert();
  else if (runsTests && VITEST.test(main)) adopt(vitestArguments);
  else if (runsTests && JEST.test(main)) adopt(jestArguments);
}
