"use strict";
const { open, describe, failure } = require("./report.cjs");

function outcomeOf(test) {
  if (test.failing) return { outcome: "skipped", message: "expected to fail" };
  if (test.status === "passed") return { outcome: "passed" };
  if (test.status !== "failed") return { outcome: "skipped", message: test.status === "todo" ? "todo" : "skipped" };
  const message = test.failureMessages[0] || "failed";
  return failure(message.replace(/^(Error: expect.*)\n+(Expected.*)\n+(Received.*)/, "$1 $2 $3"));
}

module.exports = class Reporter {
  constructor() {
    this.write = open("jest");
  }

  onRunComplete(_contexts, run) {
    for (const { testFilePath: file, testResults, testExecError } of run.testResults) {
      for (const test of testResults) {
        this.write("case", { file, name: [...test.ancestorTitles, test.title].join(" > "), ...outcomeOf(test) });
      }
      if (testExecError) this.write("problem", { file, message: testExecError.message || describe(testExecError) });
    }
    if (run.runExecError) this.write("problem", { file: "", message: describe(run.runExecError) });
    this.write("end");
  }
};
