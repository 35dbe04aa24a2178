"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { quote, Refusal } = require("./parking.js");

const stay = (entry, exit, more) => quote({ entry: `2026-03-14T${entry}`, exit: `2026-03-14T${exit}`, ...more });

test("a drop-off is free", () => {
  assert.deepEqual(stay("08:30", "08:40"), { lines: [], total_cents: 0 });
});

test("the grace period ends after its fifteenth minute", () => {
  assert.equal(stay("08:30", "08:45").total_cents, 0);
  assert.equal(stay("08:30", "08:46").total_cents, 150);
});

test("each half hour keeps the rate at which it began", () => {
  assert.equal(stay("19:00", "22:00").total_cents, 500);
  assert.equal(stay("05:30", "06:30").total_cents, 200);
});

test("a validation comes off the capped fee", () => {
  assert.deepEqual(stay("12:00", "22:00", { validation_percent: 25 }).lines, [
    { item: "day", cents: 2400 },
    { item: "night", cents: 200 },
    { item: "cap", cents: -800 },
    { item: "validation", cents: -450 },
  ]);
});

test("a ticket that cannot be right is refused", () => {
  assert.throws(() => stay("08:30", "08:29"), Refusal);
  assert.throws(() => stay("08:30", "09:00", { vehicle: "coach" }), Refusal);
  assert.throws(() => stay("08:30", "09:00", { validation_percent: 101 }), Refusal);
});
