// The website's fee calculator: reads a ticket on stdin and prints its receipt.
"use strict";

const fs = require("node:fs");

const TARIFFS = new Map([
  ["motorcycle", { day: 75, night: 25, cap: 900 }],
  ["car", { day: 150, night: 50, cap: 1800 }],
  ["van", { day: 225, night: 75, cap: 2700 }],
]);
const GRACE_MINUTES = 15;
const SLOT_MINUTES = 30;
const MINUTES_A_DAY = 24 * 60;

class Refusal extends Error {}

// Minutes since 1970. The wall clock is read as UTC, which has no daylight saving.
function readTime(field, value) {
  if (typeof value === "string" && /^20\d\d-\d\d-\d\dT\d\d:\d\d$/.test(value)) {
    const time = new Date(`${value}Z`);
    // Date rolls 30 February over into March, so the time must print back unchanged.
    if (time.toJSON()?.startsWith(value)) return time.getTime() / 60_000;
  }
  throw new Refusal(`${field} must be a time such as 2026-03-14T08:30, in the years 2000 to 2099`);
}

function readStay(ticket) {
  if (ticket === null || typeof ticket !== "object" || Array.isArray(ticket)) {
    throw new Refusal("the ticket must be a JSON object");
  }
  const { entry, exit, vehicle = "car", validation_percent: percent = 0, ...others } = ticket;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new Refusal(`unknown field ${JSON.stringify(unknown)}`);
  const start = readTime("entry", entry);
  const end = readTime("exit", exit);
  if (end < start || end - start > 30 * MINUTES_A_DAY) {
    throw new Refusal("exit must be 0 to 30 days after entry");
  }
  if (!TARIFFS.has(vehicle)) throw new Refusal("vehicle must be motorcycle, car or van");
  if (!Number.isInteger(percent) || percent < 0 || percent > 100) {
    throw new Refusal("validation_percent must be a whole number from 0 to 100");
  }
  return { start, end, tariff: TARIFFS.get(vehicle), percent };
}

function quote(ticket) {
  const { start, end, tariff, percent } = readStay(ticket);
  if (end - start <= GRACE_MINUTES) return { lines: [], total_cents: 0 };

  const amounts = { day: 0, night: 0, cap: 0, validation: 0 };
  for (let period = start; period < end; period += MINUTES_A_DAY) {
    let charge = 0;
    for (let slot = period; slot < Math.min(end, period + MINUTES_A_DAY); slot += SLOT_MINUTES) {
      const hour = Math.floor(slot / 60) % 24;
      const rate = hour >= 6 && hour < 20 ? "day" : "night";
      amounts[rate] += tariff[rate];
      charge += tariff[rate];
    }
    amounts.cap += Math.min(0, tariff.cap - charge);
  }
  const fee = amounts.day + amounts.night + amounts.cap;
  amounts.validation = -Math.floor((fee * percent + 50) / 100);

  const lines = Object.entries(amounts)
    .filter(([, cents]) => cents !== 0)
    .map(([item, cents]) => ({ item, cents }));
  return { lines, total_cents: fee + amounts.validation };
}

function main() {
  try {
    console.log(JSON.stringify(quote(JSON.parse(fs.readFileSync(0, "utf8")))));
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof SyntaxError)) throw error;
    console.error(`parking: ${error instanceof Refusal ? error.message : "the ticket must be JSON"}`);
    process.exitCode = 2;
  }
}

if (require.main === module) main();

module.exports = { quote, Refusal };
