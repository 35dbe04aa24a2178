// Writing the report that guard/suites/reports.py reads.
"use strict";
const crypto = require("crypto");
const fs = require("fs");
const path = require("path");

const FOLDER = Symbol.for("goldguard.folder");
const CANNOT_RUN =
  /^(ReferenceError|SyntaxError(?!.*JSON))|^[^\n]*(Cannot find (module|package)|Failed to (load url|resolve import))/;

// A runner that a test starts is no part of this suite, so children are not told where reports go.
exports.claimFolder = () => {
  process[FOLDER] = process.env.GOLDGUARD_RUN;
  delete process.env.GOLDGUARD_RUN;
  delete process.env.GOLDGUARD_JUNIT;
  return process[FOLDER];
};

exports.open = (runner) => {
  const name = `${runner}-${crypto.randomBytes(8).toString("hex")}.jsonl`;
  const descriptor = fs.openSync(path.join(process[FOLDER] || process.env.GOLDGUARD_RUN, name), "wx");
  const write = (event, details) => fs.writeFileSync(descriptor, JSON.stringify({ event, ...details }) + "\n");
  write("start", { runner });
  return write;
};

exports.describe = (error) => (error && error.message ? `${error.name || "Error"}: ${error.message}` : String(error));

exports.failure = (message) => ({ outcome: CANNOT_RUN.test(message) ? "broken" : "failed", message });
