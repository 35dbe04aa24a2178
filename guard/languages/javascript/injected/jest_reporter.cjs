"use strict";
const { open, describe, failure } = require("./report.cjs");

function outcomeOf(test) {
  if (test.failing) return { outcome: "skipped", message: "expected to fail" };
  if (test.status === "passed") return { outcome: "passed", retried: test.invocations > 1 };
  if (test.status !== "failed") return { outcome: "skipped", message: test.status === "todo" ? "todo" : "skipped" };
  const printed = test.failureMessages[0] || "failed";
  const message = printed.replace(/^(Error: expect.*)\n+(Expected.*)\n+(Received.*)/, "$1 $2 $3");
  return { ...failure(test.failureDetails?.[0], message), trace: printed };
}

const described = (file, test) => ({ file, name: [...test.ancestorTitles, test.title].join(" > "), ...outcomeOf(test) });

module.exports = class Reporter {
  constructor() {
    this.write = open("jest");
  }

  onTestCaseResult({ path }, test) {
    if (test.status === "failed") this.write("failure", described(path, test));
  }

  onTestResult(_file, { testFilePath: file, testResults, testExecError }) {
    for (const test of testResults) this.write("case", described(file, test));
    if (testExecError) this.write("problem", { file, message: testExecError.message || describe(testExecError) });
  }

  onRunComplete(_contexts, run) {
    if (run.runExecError) this.write("problem", { file: "", message: describe(run.runExecError) });
    this.write("end");
  }
};
