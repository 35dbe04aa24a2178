// A reporter for `node --test`.
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

const { open, failure } = createRequire(import.meta.url)("./report.cjs");

function outcomeOf(type, { skip, todo, expectFailure, details }) {
  if (expectFailure) return { outcome: "skipped", message: "expected to fail" };
  if (todo || todo === "") return { outcome: "skipped", message: "todo" };
  if (type === "test:fail") return failure(details.error.cause ?? details.error);
  return skip || skip === "" ? { outcome: "skipped", message: "skipped" } : { outcome: "passed" };
}

export default async function* report(events) {
  const write = open("node");
  const printed = new Map();
  let titles = [];
  let failuresBefore = [];
  let failures = 0;
  for await (const { type, data } of events) {
    const file = data.file?.startsWith("file:") ? fileURLToPath(data.file) : path.resolve(data.file ?? "");
    if (type === "test:stderr" && /^\w*Error\b/.test(data.message)) printed.set(file, data.message);
    if (type === "test:start") {
      titles = [...titles.slice(0, data.nesting), data.name];
      failuresBefore = [...failuresBefore.slice(0, data.nesting), failures];
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const result = outcomeOf(type, data);
    const isRed = result.outcome === "failed" || result.outcome === "broken";
    // A file is reported as a test of its own if it crashes, or has no tests.
    if (data.nesting === 0 && path.resolve(data.name) === file) {
      if (isRed) write("problem", { file, message: printed.get(file) ?? result.message });
    } else if (data.details.type === "suite") {
      if (isRed && failures === failuresBefore[data.nesting]) write("problem", { file, message: result.message });
    } else {
      write("case", { file, name: [...titles.slice(0, data.nesting), data.name].join(" > "), ...result });
    }
    if (isRed) failures += 1;
  }
  write("end");
}
