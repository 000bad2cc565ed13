"use strict";
const box = document.getElementById("search");
const count = document.getElementById("count");
const more = document.getElementById("more");
const table = document.getElementById("rule-table");
const rows = Array.from(table.tBodies[0].rows);
const texts = rows.map((row) => row.cells[0].textContent.toLowerCase());
const page = Number(table.dataset.page);
let limit = page;

// A word matches from its start, so that "male" does not find "female".
function holds(text, word) {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (at === 0 || !/^\p{Script=Latin}{2}$/u.test(text[at - 1] + word[0])) return true;
  }
  return false;
}

function show() {
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  let found = 0;
  rows.forEach((row, index) => {
    const matches = words.every((word) => holds(texts[index], word));
    if (matches) found += 1;
    row.hidden = !matches || found > limit;
  });
  const filter = words.length ? ` that match “${box.value.trim()}”` : "";
  count.textContent = `Showing ${Math.min(found, limit)} of ${found} rules${filter}.`;
  more.hidden = found <= limit;
}

box.addEventListener("input", () => {
  limit = page;
  show();
});
more.addEventListener("click", () => {
  limit *= 4;
  show();
});
show();
