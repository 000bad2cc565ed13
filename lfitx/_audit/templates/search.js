"use strict";
const box = document.getElementById("search");
const count = document.getElementById("count");
const more = document.getElementById("more");
const table = document.getElementById("rule-table");
const rows = Array.from(table.tBodies[0].rows);
const texts = rows.map((row) => spaced(row.cells[0].textContent));
const page = Number(table.dataset.page);
let limit = page;

function spaced(text) {
  const signs = text.toLowerCase().replaceAll("==", "=");
  return signs.replace(/[<>!]?=|[<>]/g, " $& ").replace(/\s+/g, " ").trim();
}

// A condition matches whole, so that "grade = 1" finds neither "grade = 10" nor "paygrade = 1".
// One that stops at its sign matches every value, and one side of a range matches the range.
function meets(text, condition) {
  const ends = /[<>=]$/.test(condition) ? [" "] : [" if ", " and ", " <= "];
  const padded = ` and ${text} and `;
  return [" if ", " and ", " < "].some((start) =>
    ends.some((end) => padded.includes(start + condition + end)),
  );
}

// A word matches from its start, so that "male" does not find "female".
function holds(text, word) {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (at === 0 || !/^\p{Script=Latin}{2}$/u.test(text[at - 1] + word[0])) return true;
  }
  return false;
}

function show() {
  const parts = spaced(box.value).split(/(?:^| )(?:and|if)(?: |$)/).filter(Boolean);
  const conditions = parts.filter((part) => /[<>=]/.test(part));
  const words = parts.filter((part) => !conditions.includes(part)).flatMap((x) => x.split(" "));
  let found = 0;
  rows.forEach((row, index) => {
    const text = texts[index];
    const matches = conditions.every((x) => meets(text, x)) && words.every((x) => holds(text, x));
    if (matches) found += 1;
    row.hidden = !matches || found > limit;
  });
  const filter = parts.length ? ` that match “${box.value.trim()}”` : "";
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
