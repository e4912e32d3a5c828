// What is drawn over the picture at a time. Words keep a size that can be read at any zoom.
const ALARM = "#d11a2a";
const LINK = "#e8590c";
const EXIT = "#2f9e44";
const roomNames = [...picture.querySelectorAll(":scope > text")];
const layers = Object.fromEntries(
  ["links", "doors", "trail", "goals", "faults", "movers", "chosen", "counts", "terms"].map((id) => [id, add(picture, "g", { id })]),
);
// Links go under the rooms of a graph.
picture.querySelector(":scope > circle")?.before(layers.links);

function moverRadius() {
  const onGraph = !motion.isBoard && motion.kind === "people";
  const least = pixels(onGraph ? 9 : Math.min(9.5, Math.max(3, 0.48 * motion.spacing * view.scale)));
  return Math.max(Math.min(motion.radius, 0.48 * motion.spacing), least);
}

// The movers as they are drawn. Those in one room stand side by side.
function moversAt(time) {
  const radius = moverRadius();
  const movers = model.movers(time, 2.2 * radius);
  const rooms = new Map();
  for (const mover of movers.filter(({ from, to }) => from === to)) {
    rooms.set(mover.from, [...(rooms.get(mover.from) ?? []), mover]);
  }
  for (const crowd of rooms.values()) {
    for (const [at, mover] of crowd.entries()) mover.x += (at - (crowd.length - 1) / 2) * 2.6 * radius;
  }
  return movers;
}

function drawFrame(time, subject) {
  for (const layer of Object.values(layers)) layer.replaceChildren();
  taken.length = 0;
  const [movers, links] = [moversAt(time), model.links(time)];
  drawRoomNames();
  links.forEach(drawLink);
  model.doors(time).forEach(drawDoor);
  model.faults(time).forEach(drawFaultyMoves);
  movers.forEach(drawMover);
  drawGoals(model.goals(time), movers);
  model.counts(time).forEach(drawCount);
  [...links.filter((link) => link.isFull), ...links.filter((link) => !link.isFull)].forEach(drawTerms);
  if (subject) drawChosen(subject);
}

function drawRoomNames() {
  if (motion.kind === "people" && !motion.isBoard) {
    for (const [x, y] of motion.rooms) taken.push([x, y, 2 * motion.radius, 2 * motion.radius]);
  }
  const size = Math.max(13, pixels(12));
  const isShown = isLegible() || roomNames.length <= 2;
  for (const name of roomNames) {
    set(name, { "font-size": size, visibility: isShown ? "visible" : "hidden" });
    const [x, y] = ["x", "y"].map((axis) => Number(name.getAttribute(axis)));
    if (isShown) taken.push([x, y - 0.35 * size, widthOf(name.textContent, size), size]);
  }
}

function drawMover({ x, y, name, colour, isBlamed, angle }) {
  const mark = add(layers.movers, "g", { transform: `translate(${x} ${y})` });
  if (name === "") return add(mark, "circle", { r: pixels(2), fill: colour });
  const radius = moverRadius();
  if (angle !== undefined) {
    const d = `M${0.6 * radius} ${-0.8 * radius}L${1.65 * radius} 0L${0.6 * radius} ${0.8 * radius}z`;
    add(mark, "path", { class: "heading", d, transform: `rotate(${angle})`, fill: INK });
  }
  const width = addBadge(mark, String(name), radius, motion.isBoard ? motion.spacing : Infinity, colour);
  taken.push([x, y, width, 2 * radius]);
  if (isBlamed) drawBlame(mark, radius);
}

// A door is a dashed square, and is filled while it is closed.
function drawDoor({ room, isClosed }) {
  const [[x, y], half] = [pointOf(room), 1.15 * motion.radius];
  const style = isClosed ? { class: "closed", fill: ALARM } : { fill: "none", "stroke-dasharray": half / 3 };
  add(layers.doors, "rect", { x: x - half, y: y - half, width: 2 * half, height: 2 * half, stroke: ALARM, "stroke-width": half / 7, ...style });
}

// A heavy ring with a cross, which needs no colour to be seen.
function drawBlame(mark, radius) {
  const [at, arm] = [radius + pixels(3), pixels(4)];
  const cross = `M${at - arm} ${at - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
  const blame = add(mark, "g", { class: "blame", fill: "none", "stroke-width": pixels(2.5) });
  add(blame, "circle", { r: radius + pixels(2.5), stroke: "black" });
  add(blame, "circle", { cx: at, cy: at, r: pixels(9), fill: ALARM, stroke: "white" });
  add(blame, "path", { d: cross, stroke: "white" });
}

// The outline of an arrow's head, some way before the second of two points.
function arrowHead([a, b], before, size) {
  const angle = Math.atan2(b[1] - a[1], b[0] - a[0]);
  const back = ([x, y], length, turn) => [x - length * Math.cos(angle + turn), y - length * Math.sin(angle + turn)];
  const tip = back(b, before, 0);
  return `M${back(tip, size, 0.5)}L${tip}L${back(tip, size, -0.5)}`;
}

function drawFaultyMoves(rooms) {
  for (let at = 1; at < rooms.length; at++) {
    const ends = rooms.slice(at - 1, at + 1).map(pointOf);
    const d = `M${ends[0]}L${ends[1]}${arrowHead(ends, 2.2 * moverRadius(), pixels(12))}`;
    const move = add(layers.faults, "g", { fill: "none" });
    add(move, "path", { d, stroke: "white", "stroke-width": pixels(8) });
    add(move, "path", { d, stroke: "black", "stroke-width": pixels(3.5) });
  }
}

// A full link is a wide black line with a white one inside.
function drawLink({ ends, isFull }) {
  const [a, b] = ends.map(pointOf);
  const length = Math.hypot(a[0] - b[0], a[1] - b[1]);
  const width = Math.min(pixels(3), length / 12);
  const link = add(layers.links, "g", { class: isFull ? "full" : "", fill: "none" });
  const line = `M${a}L${b}`;
  add(link, "path", { d: line, stroke: isFull ? "black" : LINK, "stroke-width": isFull ? 3 * width : width });
  if (isFull) return add(link, "path", { d: line, stroke: "white", "stroke-width": width });
  const head = arrowHead([a, b], motion.isBoard ? 0.4 * length : 1.4 * motion.radius, 3 * width);
  add(link, "path", { d: head, stroke: LINK, "stroke-width": width });
}

// A link's length and limit stand beside it, if it is long enough on the screen.
function drawTerms({ ends, terms, isFull }) {
  const [a, b] = ends.map(pointOf);
  const length = Math.hypot(a[0] - b[0], a[1] - b[1]);
  if (length < pixels(motion.isBoard ? 90 : 45)) return;
  const across = [(b[1] - a[1]) / length, (a[0] - b[0]) / length];
  const places = (width, height) => {
    const gap = pixels(6) + (Math.abs(across[0]) * width + Math.abs(across[1]) * height) / 2;
    const sides = [gap, gap + moverRadius(), gap + 2 * moverRadius()].flatMap((far) => [far, -far]);
    return sides.flatMap((side) =>
      [0.5, 0.35, 0.65].map((share) => a.map((first, axis) => first + (b[axis] - first) * share + across[axis] * side)),
    );
  };
  const lines = [terms[0], isFull ? `${terms[1]}, full` : terms[1]];
  addLabel(layers.terms, lines, pixels(clamp(9 * view.scale, 10, 13)), places, { "font-weight": isFull ? "bold" : "normal" });
}

// A goal's ring holds the numbers of its agents, unless somebody stands there.
function drawGoals(goals, movers) {
  const radius = Math.max(1.16 * motion.radius, 1.1 * moverRadius());
  const owners = new Map();
  for (const { key, colour, room } of goals) {
    const [cx, cy] = pointOf(room);
    add(layers.goals, "circle", { cx, cy, r: radius, fill: "none", stroke: colour, "stroke-width": radius / 6 });
    owners.set(room, [...(owners.get(room) ?? []), { key, colour }]);
  }
  for (const { from, to, along } of movers) owners.delete(along % 1 < 0.5 ? from : to);
  for (const [room, agents] of isLegible() ? owners : []) {
    const text = agents.length > 1 ? `${agents.length}×` : String(agents[0].key);
    const [[x, y], size] = [pointOf(room), Math.min(radius, (1.6 * radius) / widthOf(text, 1))];
    const style = { "font-size": size, "font-weight": "bold", "text-anchor": "middle" };
    add(layers.goals, "text", { x, y: y + 0.35 * size, fill: agents.length > 1 ? INK : agents[0].colour, ...style }).textContent = text;
  }
}

// On a board, people are counted in their cell. Elsewhere a count has a word, and stands beside its room.
function drawCount({ room, count, word }) {
  const [x, y] = pointOf(room);
  const mark = add(layers.counts, "g", { class: word });
  if (motion.isBoard && motion.kind === "people") {
    set(mark, { transform: `translate(${x} ${y})` });
    const style = word === "out" ? {} : { rx: 0, stroke: INK };
    const width = addBadge(mark, String(count), 0.9 * moverRadius(), 0.9 * motion.spacing, word === "out" ? EXIT : "white", style);
    return taken.push([x, y, width, 2 * moverRadius()]);
  }
  const size = pixels(clamp(13 * view.scale, 12, 17));
  addLabel(mark, [`${count} ${word}`], size, around([x, y], Math.max(motion.isBoard ? 0 : 15, moverRadius())), { needed: true });
}

function drawChosen({ x, y, colour, trail }) {
  const radius = moverRadius();
  const points = trail.map(pointOf).join(" ");
  add(layers.trail, "polyline", { points, fill: "none", stroke: colour, "stroke-width": 1.2 * radius, opacity: 0.45 });
  const ring = { cx: x, cy: y, r: Math.max(1.5 * radius, pixels(9)), fill: "none" };
  add(layers.chosen, "circle", { ...ring, stroke: "white", "stroke-width": pixels(6) });
  add(layers.chosen, "circle", { ...ring, stroke: "black", "stroke-width": pixels(3), "stroke-dasharray": pixels(5) });
}
