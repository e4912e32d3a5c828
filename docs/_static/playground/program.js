// The program for a board and some choices, and its answer in words.
"use strict";

const RULES = {
  step: { name: "Step", call: "Step(grid)", canTurn: true, canPatrol: true },
  diagonals: { name: "Step", call: 'Step(grid, diagonals="both-open")', canTurn: true },
  rook: { name: "Slide", call: "Slide(grid)" },
  ice: { name: "Slide", call: 'Slide(grid, stop="wall")' },
  hexagons: { name: "Hex", call: 'Hex(grid, layout="odd-r")', canTurn: true, canPatrol: true },
  line: { isLine: true },
};
const CAUSES = {
  walls: "Walls shut the start off from the goal.",
  corners: "Walls shut the start off from the goal. Two that touch at a corner leave no gap.",
  guard: "There is no room to slip past the guard in time.",
  overshoots: "A slide can cross the goal, but no wall or edge stops it there.",
  misses: "The goal is not shut off, but no slide crosses it: on ice you cannot stop to turn.",
};

const PATROL = `way = find_path(rule, goal, start)
beat = way.states[:-1] if way else (goal,)
guard = beat + beat[-2:0:-1]  # There and back.
timed = Timed(rule, patrols=[guard])`;

function programFor(rows, { rule, turns, patrol, chokepoints }) {
  const { name, call, isLine } = RULES[rule];
  const classes = ["Grid", name, patrol && "Timed", turns && "Turning"].filter(Boolean);
  const functions = [isLine ? "any_angle_path" : "find_path", chokepoints && "chokepoints"].filter(Boolean);
  const legend = rows.join("").includes("~") ? `, legend={"~": ${isLine || patrol ? 1 : 5}}` : "";
  const question = patrol ? "timed, start, goal, max_cost=200" : `${turns ? "vehicle" : "rule"}, start, goal`;
  const lines = [
    `from gridroute import ${classes.join(", ")}`,
    `from gridroute import ${functions.join(", ")}`,
    "",
    "grid = Grid.from_text([",
    ...rows.map((row) => `    "${row}",`),
    `]${legend})`,
    'start, goal = grid.find("S"), grid.find("G")',
    !isLine && `rule = ${call}`,
    turns && "vehicle = Turning(rule, turn_cost=3)",
    patrol && PATROL,
    isLine ? "path = any_angle_path(grid, start, goal)" : `path = find_path(${question})`,
    `print(path.${isLine ? "states" : "labels"} if path else "no route")`,
    chokepoints && "cuts = chokepoints(rule, start, goal)\nprint(cuts)",
  ];
  return `${lines.filter((line) => typeof line === "string").join("\n")}\n`;
}

function describe({ path, cuts, cause }, rows, { rule, patrol, chokepoints }) {
  if (!path) return `No route. ${CAUSES[cause]}`;
  const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
  const [cost, { isLine, canTurn }] = [Number(path.cost.toFixed(2)), RULES[rule]];
  const way = isLine
    ? `A line of length ${cost}: ${path.states.map((point) => `(${point.join(", ")})`).join(" ")}.`
    : `${plural(path.labels.filter((it) => it !== "wait").length, "move")}, at a cost of ${cost}: ${path.labels.join(" ")}.`;
  const marks = chokepoints && (cuts.length ? `A cross marks ${plural(cuts.length, "chokepoint")}.` : "There is no chokepoint.");
  const stops = chokepoints && RULES[rule].name === "Slide" && "For a slide, those are only the cells where every route stops.";
  const mover = patrol ? "walker among patrols" : isLine ? "line" : "slide";
  const mud = (patrol || !canTurn) && rows.join("").includes("~") && `Mud does not slow a ${mover}.`;
  return [way, marks, stops, mud].filter(Boolean).join(" ");
}
