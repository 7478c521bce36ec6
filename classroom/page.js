"use strict";
// `lines` is markup that the grader has escaped. Every other string is set as text.
const { results, lines } = JSON.parse(document.getElementById("data").textContent);
const body = document.querySelector("tbody");
const rows = [...body.rows]; // in the order of `results`, however the table is sorted
const headings = [...document.querySelectorAll("thead th")];
const exercises = headings.slice(1, -1).map((heading) => heading.querySelector("span").textContent);
const dialog = document.querySelector("dialog");
const [search, flagged, faultChip] = ["search", "flagged", "fault"].map((id) => document.getElementById(id));
let fault = null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function filter() {
  const wanted = search.value.trim().normalize().toLowerCase();
  for (const row of rows) {
    const named = row.cells[0].textContent.normalize().toLowerCase().includes(wanted);
    const faulty = !fault || row.cells[fault.exercise + 1].dataset.kinds.split(" ").includes(fault.kind);
    row.hidden = !named || !faulty || (flagged.checked && !row.querySelector(".review"));
  }
  faultChip.hidden = !fault;
  faultChip.textContent = fault ? `${fault.kind} in ${exercises[fault.exercise]} \u00d7` : "";
}

function sortBy(column) {
  const sign = headings[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headings.forEach((heading) => heading.removeAttribute("aria-sort"));
  headings[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const text = (row) => row.cells[column].textContent;
  const points = (row) => (text(row) === "?" ? -1 : Number(text(row)));
  const order = (a, b) => (column ? points(a) - points(b) : text(a).localeCompare(text(b)));
  body.append(...[...rows].sort((a, b) => sign * order(a, b)));
}

function annotatedSource(result) {
  const source = element("div", "source");
  result.source.forEach((number, index) => {
    const notes = result.notes.filter(([line]) => line === index + 1);
    const look = (isError) => (isError ? "fail" : "partial");
    const line = element("div", notes.length ? `line ${look(notes.some((note) => note[1]))}` : "line");
    line.dataset.number = index + 1;
    line.innerHTML = lines[number];
    source.append(line);
    for (const [, isError, kind, what] of notes)
      source.append(element("div", `remark ${look(isError)}`, element("b", "", kind), ` ${what}`));
  });
  return source;
}

// Moves go by the table as it is now filtered and sorted.
function navigation(student, exercise) {
  const shown = [...body.rows].filter((row) => !row.hidden);
  const beside = (step) => rows.indexOf(shown[shown.indexOf(rows[student]) + step]);
  const moves = [
    ["\u2191", "Previous student (k)", "k", beside(-1), exercise],
    ["\u2193", "Next student (j)", "j", beside(1), exercise],
    ["\u2190", "Previous exercise (h)", "h", student, exercise - 1],
    ["\u2192", "Next exercise (l)", "l", student, exercise + 1],
  ];
  const buttons = moves.map(([sign, title, key, toStudent, toExercise]) => {
    const button = Object.assign(element("button", "", sign), { title, ariaLabel: title });
    button.dataset.key = key;
    button.disabled = toStudent < 0 || !exercises[toExercise];
    button.onclick = () => location.replace(`#${toStudent}.${toExercise}`);
    return button;
  });
  const close = Object.assign(element("button", "", "Close"), { onclick: () => dialog.close() });
  return element("nav", "", ...buttons, close);
}

function show() {
  const [student, exercise] = location.hash.slice(1).split(".").map(Number);
  if (!rows[student] || !exercises[exercise]) return dialog.close();
  const result = results[student * exercises.length + exercise];
  const cell = rows[student].cells[exercise + 1];
  const status = cell.classList[0];
  const possible = headings[exercise + 1].querySelector("small").textContent;
  const mark = status === "ungraded" ? "not graded" : `${status}: ${cell.textContent} ${possible}`;
  const name = element("bdi", "", rows[student].querySelector("bdi").textContent);
  const header = element("header", "", element("h2", "", name, ` \u00b7 ${exercises[exercise]}`), element("span", `badge ${status}`, mark));
  if (cell.classList.contains("review")) header.append(element("span", "badge ungraded", "to review"));
  header.append(navigation(student, exercise));
  dialog.replaceChildren(header);
  if (result.why) dialog.append(element("p", "", result.why));
  if (result.source) {
    const report = element("pre", "");
    report.innerHTML = result.report.map((number) => lines[number]).join("\n");
    dialog.append(element("h3", "", result.file), annotatedSource(result), element("h3", "", "Report"), report);
    dialog.append(element("p", "", element("small", "", `SHA-256 ${result.hash}`)));
  }
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  dialog.tabIndex = -1;
  dialog.focus();
}

search.oninput = flagged.onchange = filter;
faultChip.onclick = () => {
  fault = null;
  filter();
};
for (const button of document.querySelectorAll("article button"))
  button.onclick = () => {
    fault = { exercise: Number(button.closest("article").dataset.exercise), kind: button.dataset.kind };
    filter();
    document.getElementById("marks").scrollIntoView();
  };
headings.forEach((heading, column) => (heading.onclick = () => sortBy(column)));
dialog.onclick = (event) => event.clientX < dialog.getBoundingClientRect().left && event.target === dialog && dialog.close();
dialog.onclose = () => location.hash.includes(".") && location.replace("#-");
dialog.onkeydown = (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey)
    [...dialog.querySelectorAll("nav button")].find((button) => button.dataset.key === event.key)?.click();
};
window.onhashchange = show;
show();
