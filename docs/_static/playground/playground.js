// Keeps the board and the choices in the address, has the worker run the program, and shows the answer.
"use strict";

const FIRST_MAP = [
  "S....#......",
  ".....#..#...",
  "..#..#..#...",
  "..#.....#..#",
  "..####..#...",
  "......#.....",
  ".#....#..##.",
  "....#.....#G",
];
const BOXES = ["turns", "patrol", "chokepoints"];
const PATIENCE = 60; // Seconds.
const WORKER_URL = new URL("worker.js", document.currentScript.src);

const element = (id) => document.getElementById(id);
const sandbox = element("sandbox");
const controls = sandbox.elements;
const say = (text) => (element("whereabouts").textContent = text);

function choices() {
  const isOn = (box) => box.checked && !box.disabled;
  return { rule: controls.rule.value, ...Object.fromEntries(BOXES.map((name) => [name, isOn(controls[name])])) };
}

// The address

// Rows are joined by hyphens, with x for a wall and m for mud, so that nothing needs escaping.
function save() {
  const query = new URLSearchParams({ rule: controls.rule.value });
  for (const name of BOXES) if (controls[name].checked) query.set(name, "on");
  query.set("board", board.rows.join("-").replaceAll("#", "x").replaceAll("~", "m"));
  history.replaceState(null, "", `?${query}`);
}

// Set the controls from the address, and return its board.
function restore() {
  const query = new URLSearchParams(location.search);
  controls.rule.value = Object.hasOwn(RULES, query.get("rule")) ? query.get("rule") : "step";
  for (const name of BOXES) controls[name].checked = query.has(name);
  const text = query.get("board");
  if (text === null) return FIRST_MAP;
  const hasOne = (letter) => text.split(letter).length === 2;
  if (/^([.xmSG]{12}-){8}$/.test(`${text}-`) && hasOne("S") && hasOne("G")) {
    return text.replaceAll("x", "#").replaceAll("m", "~").split("-");
  }
  say("The board in this link is damaged or cut short, so this is the first board.");
  return FIRST_MAP;
}

// The answer

function announce(text, isBadNews) {
  element("answer").className = isBadNews ? "failed" : "";
  element("answer").textContent = text;
}

function fail(cause) {
  clearTimeout(watch);
  announce(`Python could not load, so there is no route to show. ${cause}`, true);
  sandbox.dataset.state = "failed";
  board.showRoute([], []);
  board.showPatrol(null);
}

// One program runs at a time. If the board has changed meanwhile, its answer is dropped.
let running = null;
let watch = null;

function update() {
  const program = programFor(board.rows, choices());
  element("program").textContent = program;
  if (running !== null || sandbox.dataset.state === "failed") return;
  running = program;
  sandbox.dataset.state = "busy";
  worker.postMessage(program);
}

function receive({ data: { answer, error } }) {
  if (error !== undefined) return fail(`The cause: ${error}`);
  clearTimeout(watch);
  const isCurrent = running === programFor(board.rows, choices());
  running = null;
  sandbox.dataset.state = "busy"; // It may have been given up for lost.
  if (!isCurrent) return update();
  announce(describe(answer, board.rows, choices()), !answer.path);
  sandbox.dataset.state = "done";
  board.showRoute(answer.path?.states ?? [], answer.cuts ?? []);
  board.showPatrol(answer.guard, answer.path);
}

function startWorker() {
  if (location.protocol === "file:") {
    return fail("Browsers refuse it to a page opened as a file. Serve the folder: python -m http.server");
  }
  if (!window.WebAssembly || !window.Worker) return fail("This browser has no WebAssembly.");
  announce("Loading Python, about 13 MB. You can draw meanwhile.");
  const tooLate = `Nothing has come after ${PATIENCE} seconds. Check your connection, and reload: the board is kept.`;
  watch = setTimeout(() => fail(tooLate), 1000 * PATIENCE);
  WORKER_URL.searchParams.set("wheel", sandbox.dataset.wheel);
  const worker = new Worker(WORKER_URL, { type: "module" });
  worker.onmessage = receive;
  worker.onerror = (event) => fail(`The cause: ${event.message ?? "worker.js did not start"}`);
  return worker;
}

function applyChoices() {
  const { canTurn, canPatrol, isLine } = RULES[controls.rule.value];
  controls.patrol.disabled = !canPatrol;
  controls.turns.disabled = !canTurn || (canPatrol && controls.patrol.checked);
  controls.chokepoints.disabled = Boolean(isLine);
  board.paint = controls.brush.value;
  board.setHexagons(controls.rule.value === "hexagons");
  update();
}

// Undo

const versions = []; // The board after each stroke. The last is the present one.

function settle() {
  if (String(versions.at(-1)) !== String(board.rows)) versions.push(board.rows);
  element("undo").disabled = versions.length < 2;
}

function undo() {
  if (versions.length < 2) return;
  versions.pop();
  board.load(versions.at(-1));
  settle();
  save();
  update();
}

function settled() {
  settle();
  save();
}

const board = new Board(element("board"), restore(), { changed: update, settled, say });
const worker = startWorker();
element("clear").addEventListener("click", () => board.clear());
element("undo").addEventListener("click", undo);
sandbox.addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.key === "z" && undo());
// A link within the page makes a step in the history, which may hold another board.
addEventListener("popstate", () => {
  board.load(restore());
  settle();
  applyChoices();
});
sandbox.addEventListener("submit", (event) => event.preventDefault());
sandbox.addEventListener("change", () => {
  applyChoices();
  save();
});
applyChoices();
settle();
