// Writes the program for the board, has the worker run that very text, and shows the answer.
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
const RULES = {
  step: { name: "Step", call: "Step(grid)" },
  rook: { name: "Slide", call: "Slide(grid)" },
  ice: { name: "Slide", call: 'Slide(grid, stop="wall")' },
  hexagons: { name: "Hex", call: 'Hex(grid, layout="odd-r")' },
};
const WORKER_URL = new URL("worker.js", document.currentScript.src);

const element = (id) => document.getElementById(id);
const chosenRule = () => document.querySelector("#sandbox [name=rule]:checked").value;

function program() {
  const { name, call } = RULES[chosenRule()];
  return `from gridroute import Grid, ${name}, find_path

grid = Grid.from_text([
${board.rows.map((row) => `    "${row}",`).join("\n")}
])
rule = ${call}
start, goal = grid.find("S"), grid.find("G")
path = find_path(rule, start, goal)
print(path.labels if path else "no route")
`;
}

function describe(answer) {
  if (answer) {
    const moves = answer.labels.length;
    return `${moves} ${moves === 1 ? "move" : "moves"}: ${answer.labels.join(" ")}`;
  }
  return chosenRule() === "ice" ? "No route. On ice, only a wall or the edge stops you." : "No route.";
}

function fail(cause) {
  element("answer").className = "failed";
  element("answer").textContent = `Python could not load, so there is no route to show. ${cause}`;
  element("sandbox").dataset.state = "failed";
  board.showRoute([]);
}

// One program runs at a time. If the board has changed meanwhile, its answer is dropped.
let running = null;

function update() {
  element("program").textContent = program();
  if (running !== null || element("sandbox").dataset.state === "failed") return;
  running = program();
  element("sandbox").dataset.state = "busy";
  worker.postMessage(running);
}

function receive({ data: { answer, error } }) {
  if (error !== undefined) return fail(`The cause: ${error}`);
  const isCurrent = running === program();
  running = null;
  if (!isCurrent) return update();
  element("answer").textContent = describe(answer);
  element("sandbox").dataset.state = "done";
  board.showRoute(answer?.states ?? []);
}

function startWorker() {
  if (location.protocol === "file:") {
    return fail("Browsers refuse it to a page opened as a file. Serve the folder: python -m http.server");
  }
  if (!window.WebAssembly || !window.Worker) return fail("This browser has no WebAssembly.");
  element("answer").textContent = "Loading Python, about 13 MB. You can draw meanwhile.";
  WORKER_URL.searchParams.set("wheel", element("sandbox").dataset.wheel);
  const worker = new Worker(WORKER_URL, { type: "module" });
  worker.onmessage = receive;
  worker.onerror = (event) => fail(`The cause: ${event.message ?? "worker.js did not start"}`);
  return worker;
}

function changeRule() {
  board.setHexagons(chosenRule() === "hexagons");
  update();
}

const say = (text) => (element("whereabouts").textContent = text);
const board = new Board(element("board"), FIRST_MAP, update, say);
const worker = startWorker();
element("clear").addEventListener("click", () => board.clear());
element("sandbox").addEventListener("change", changeRule);
addEventListener("pageshow", changeRule); // By then a reloaded page has its old choice back.
