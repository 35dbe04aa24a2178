const filters = document.getElementById("filters");
const search = document.getElementById("search");
const criteria = [...document.querySelectorAll(".criterion")];
const texts = new Map();

function textOf(criterion) {
  if (!texts.has(criterion)) texts.set(criterion, criterion.textContent.toLowerCase());
  return texts.get(criterion);
}

function applyFilters() {
  const verdicts = new Set([...filters.querySelectorAll(":checked")].map((box) => box.value));
  const wanted = search.value.trim().toLowerCase();
  for (const criterion of criteria) {
    criterion.hidden = !verdicts.has(criterion.dataset.verdict) || (wanted && !textOf(criterion).includes(wanted));
  }
  const shown = criteria.filter((criterion) => !criterion.hidden).length;
  document.getElementById("shown").value = shown < criteria.length ? `${shown} of ${criteria.length} shown` : "";
}

function openLinked() {
  const criterion = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!criteria.includes(criterion)) return;
  Object.assign(criterion, { hidden: false, open: true });
  criterion.firstElementChild.focus();
}

function moveFocus(event) {
  const visible = criteria.filter((criterion) => !criterion.hidden);
  const step = event.key === "ArrowDown" ? 1 : -1;
  const next = visible[visible.indexOf(event.target.closest(".criterion")) + step];
  if (!next) return;
  event.preventDefault();
  next.firstElementChild.focus();
}

filters.hidden = false;
filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("theme").addEventListener("click", () => {
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const { dataset } = document.documentElement;
  dataset.theme = (dataset.theme ?? usual) === "dark" ? "light" : "dark";
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (["ArrowDown", "ArrowUp"].includes(event.key) && event.target.matches("summary, #search")) {
    moveFocus(event);
  }
});
addEventListener("hashchange", openLinked);
openLinked();
