// A Stryker plugin that sends goldguard each result as it comes, and keeps the run to the wanted mutants.
import { appendFileSync, readFileSync } from "node:fs";
import { relative } from "node:path";

function reporter() {
  const request = JSON.parse(readFileSync(process.env.GOLDGUARD_STRYKER, "utf8"));
  const send = (event) => appendFileSync(request.events, JSON.stringify(event) + "\n");
  const local = (file) => (file ? relative(process.cwd(), file) : "");
  const keyOf = ({ fileName, location: { end }, mutatorName, replacement }) =>
    [local(fileName), end.line, end.column, mutatorName, replacement].join(":");

  return {
    onDryRunCompleted({ result }) {
      send({ tests: result.tests.map(({ id, name, fileName }) => ({ id, name, file: local(fileName) })) });
    },
    onMutationTestingPlanReady({ mutantPlans }) {
      const planned = mutantPlans.map(({ mutant, runOptions }) => ({
        ...mutant,
        fileName: local(mutant.fileName),
        key: keyOf(mutant),
        isCovered: runOptions?.testFilter?.length !== 0,
      }));
      send({ planned });
      if (!request.wanted) return;
      // Stryker has no option for an order, but it goes on with this very array.
      const places = new Map(request.wanted.map((key, place) => [key, place]));
      const placeOf = (plan) => places.get(keyOf(plan.mutant));
      const kept = mutantPlans.filter((plan) => placeOf(plan) !== undefined);
      mutantPlans.length = 0;
      for (const plan of kept.sort((one, other) => placeOf(one) - placeOf(other))) mutantPlans.push(plan);
    },
    onMutantTested({ id, status, statusReason, killedBy }) {
      send({ tested: { id, status, statusReason, killedBy } });
    },
  };
}

export const strykerPlugins = [{ kind: "Reporter", name: "goldguard", factory: reporter }];
