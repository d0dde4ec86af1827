"use strict";
const rows = document.querySelectorAll("svg .step");
const texts = document.querySelectorAll("main > pre");
let current = 0;

function show(wanted) {
  current = Math.max(0, Math.min(rows.length - 1, wanted));
  rows.forEach((row, step) => {
    row.classList.toggle("earlier", step < current);
    row.classList.toggle("later", step > current);
    texts[step].hidden = step !== current;
  });
  document.getElementById("position").textContent = `step ${current + 1} of ${rows.length}`;
}

const moves = {
  first: () => show(0),
  previous: () => show(current - 1),
  next: () => show(current + 1),
  last: () => show(rows.length - 1),
};
// A presenter's remote control sends PageUp and PageDown.
const keys = {
  Home: moves.first,
  ArrowLeft: moves.previous,
  PageUp: moves.previous,
  ArrowRight: moves.next,
  PageDown: moves.next,
  End: moves.last,
};

for (const [id, move] of Object.entries(moves))
  document.getElementById(id).addEventListener("click", move);
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
show(0);
