// What is drawn over the picture at a time. Words keep a size that can be read at any zoom.
const ALARM = "#d11a2a";
const LINK = "#e8590c";
const EXIT = "#2f9e44";
const roomNames = [...picture.querySelectorAll(":scope > text[data-node]")].map((text) => {
  const [x, y, radius, isNeeded] = text.dataset.node.split(" ").map(Number);
  return { text, x, y, radius, isNeeded, home: ["x", "y"].map((axis) => Number(text.getAttribute(axis))) };
});
const layers = Object.fromEntries(
  ["links", "doors", "trail", "goals", "faults", "movers", "chosen", "counts", "terms"].map((id) => [id, add(picture, "g", { id })]),
);
// Links go under the rooms of a graph.
picture.querySelector(":scope > circle")?.before(layers.links);
const searchLayer = add(picture, "g", { id: "search", fill: "none", "stroke-linecap": motion.isRound ? "round" : "square" });
picture.querySelector(":scope > circle")?.before(searchLayer);

function moverRadius() {
  const onGraph = !motion.isBoard && motion.kind === "people";
  const least = pixels(onGraph ? 9 : Math.min(9.5, Math.max(3, 0.48 * motion.spacing * view.scale)));
  return Math.max(Math.min(motion.radius, 0.48 * motion.spacing), least);
}

// The movers as they are drawn. Those in one room stand side by side, and those at fault are on top.
function moversAt(time) {
  const radius = moverRadius();
  const movers = model.movers(time, 2.2 * radius);
  const rooms = new Map();
  for (const mover of movers.filter(({ from, to }) => from === to)) {
    rooms.set(mover.from, [...(rooms.get(mover.from) ?? []), mover]);
  }
  for (const crowd of rooms.values()) {
    const abreast = Math.min(crowd.length, 4);
    for (const [at, mover] of crowd.entries()) {
      mover.x += ((at % abreast) - (abreast - 1) / 2) * 2.6 * radius;
      mover.y += Math.floor(at / abreast) * 2.6 * radius;
    }
  }
  return [...movers.filter(({ isBlamed }) => !isBlamed), ...movers.filter(({ isBlamed }) => isBlamed)];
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
  for (const count of model.counts(time)) drawCount(count, links);
  for (const link of [...links.filter((link) => link.isFull), ...links.filter((link) => !link.isFull)]) drawTerms(link, links);
  if (model.search) drawSearch(time);
  if (subject) drawChosen(subject);
}

// A name that must grow to stay legible may have to move, or else to give way.
function drawRoomNames() {
  for (const { x, y, radius } of roomNames) taken.push([x, y, 2 * radius, 2 * radius]);
  const size = Math.max(13, pixels(12));
  for (const { text, x, y, radius, isNeeded, home } of roomNames) {
    const [width, height] = [0.92 * widthOf(text.textContent, size), size];
    const own = [home[0], home[1] - 0.35 * 13, width, height];
    const beside = (gap) => around([x, y], gap + 2, ABOVE)(width, height).slice(0, 8).map((it) => [...it, width, height]);
    const clearOfMovers = model.search || moverRadius() < radius ? [] : beside(moverRadius() + pixels(3));
    const boxes = [...clearOfMovers, own, ...beside(radius)];
    const box = size === 13 ? own : ((isLegible() || isNeeded) && boxes.find(isFree)) || (isNeeded && own);
    set(text, box ? { "font-size": size, visibility: "visible", x: box[0], y: box[1] + 0.35 * size } : { visibility: "hidden" });
    if (box) taken.push(box);
  }
}

// It may have very many rooms, so it is drawn again only for another turn.
function drawSearch(time) {
  if (searchLayer.dataset.turn === String(Math.floor(time))) return;
  searchLayer.dataset.turn = Math.floor(time);
  searchLayer.replaceChildren();
  const { reached, frontier, route } = model.search(time);
  const dots = (rooms) => rooms.map((room) => `M${pointOf(room)}h0`).join("");
  const size = motion.isBoard ? motion.unit : 1.4 * motion.unit;
  add(searchLayer, "path", { class: "reached", d: dots(reached), stroke: "#1c7ed6", "stroke-width": size, opacity: 0.35 });
  add(searchLayer, "path", { class: "frontier", d: dots(frontier), stroke: "#e6a100", "stroke-width": motion.isBoard ? Math.max(0.7 * size, 2) : size });
  const style = { stroke: LINK, "stroke-width": Math.max(0.2 * motion.unit, 2.2), "stroke-linecap": "round" };
  add(searchLayer, "polyline", { class: "route", points: lineThrough(route).join(" "), ...style });
}

function drawMover({ x, y, name, colour, isBlamed, isDim, angle }) {
  const mark = add(layers.movers, "g", { transform: `translate(${x} ${y})`, opacity: isDim ? 0.4 : 1 });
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
  const style = isClosed ? { class: "closed", fill: ALARM, "fill-opacity": 0.55 } : { fill: "none", "stroke-dasharray": half / 3 };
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

// The outline of an arrow's head, some way before the end of a line.
function arrowHead(line, before, size) {
  const { point, onward } = pointAlong(line, Math.max(1 - before / lengthOf(line), 0.3));
  const angle = Math.atan2(onward[1], onward[0]);
  const back = (turn) => [point[0] - size * Math.cos(angle + turn), point[1] - size * Math.sin(angle + turn)];
  return `M${back(0.5)}L${point}L${back(-0.5)}`;
}

function drawFaultyMoves(rooms) {
  for (const line of partsOf(rooms).map((ends) => lineOf(...ends))) {
    const d = `M${line.join("L")}${arrowHead(line, 2.2 * moverRadius(), pixels(12))}`;
    const move = add(layers.faults, "g", { fill: "none" });
    add(move, "path", { d, stroke: "white", "stroke-width": pixels(8) });
    add(move, "path", { d, stroke: "black", "stroke-width": pixels(3.5) });
  }
}

// A full link is a wide black line with a white one inside.
function drawLink({ ends, isFull }) {
  const line = lineOf(...ends);
  const [length, d] = [lengthOf(line), `M${line.join("L")}`];
  const width = Math.min(pixels(3), length / 12);
  const link = add(layers.links, "g", { class: isFull ? "full" : "", fill: "none" });
  add(link, "path", { d, stroke: isFull ? "black" : LINK, "stroke-width": isFull ? 3 * width : width });
  if (isFull) return add(link, "path", { d, stroke: "white", "stroke-width": width });
  const head = arrowHead(line, motion.isBoard ? 0.4 * length : 1.6 * motion.radius, 3 * width);
  add(link, "path", { d: head, stroke: LINK, "stroke-width": width });
}

// A link's length and limit stand beside it, or else on it, and never nearer to another link.
function drawTerms({ ends, terms, isFull }, links) {
  const line = lineOf(...ends);
  if (lengthOf(line) < pixels(motion.isBoard ? 90 : 45)) return;
  const others = [...links.filter((link) => !link.ends.every((end) => ends.includes(end))).map((link) => lineOf(...link.ends)), ...motion.unused];
  const isOwn = (point) => {
    const reach = 1.3 * distanceToLine(point, line) + pixels(8);
    return others.every((other) => distanceToLine(point, other) > reach);
  };
  const places = (width, height) =>
    [1, -1, 1.7, -1.7, 0].flatMap((side) =>
      [0.5, 0.35, 0.65].map((share) => {
        const { point, onward } = pointAlong(line, share);
        const gap = side * (pixels(6) + (Math.abs(onward[1]) * width + Math.abs(onward[0]) * height) / 2);
        return [point[0] + onward[1] * gap, point[1] - onward[0] * gap];
      }),
    );
  const lines = [terms[0], isFull ? `${terms[1]}, full` : terms[1]];
  const style = { "font-weight": isFull ? "bold" : "normal", "data-link": line.join(" "), allows: isOwn };
  addLabel(layers.terms, lines, pixels(clamp(9 * view.scale, 10, 13)), places, style);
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

// On a board, people are counted in the middle of their cell, which leaves the links to be seen.
// Elsewhere a count has a word, and stands beside its room, off that room's links. A full room has a black ring.
function drawCount({ room, count, word, isFull, isShared }, links) {
  const [x, y] = pointOf(room);
  const mark = add(layers.counts, "g", { class: isFull ? `${word} full` : word });
  if (motion.isBoard && motion.kind === "people") {
    const radius = (isShared ? 0.17 : 0.24) * motion.spacing;
    set(mark, { transform: `translate(${x} ${y + (isShared ? (word === "waiting" ? -radius : radius) : 0)})` });
    const style = isFull ? { stroke: "black", "stroke-width": radius / 3 } : word === "waiting" ? { rx: 0, stroke: INK } : {};
    const fill = { out: EXIT, waiting: "white", passing: "#1c7ed6" }[word];
    const width = addBadge(mark, String(count), radius, 0.6 * motion.spacing, fill, style);
    return taken.push([x, y, width, 0.68 * motion.spacing]);
  }
  if (isFull) add(mark, "circle", { cx: x, cy: y, r: 1.2 * motion.radius, fill: "none", stroke: "black", "stroke-width": pixels(4) });
  const size = pixels(clamp(13 * view.scale, 12, 17));
  const places = around([x, y], Math.max(motion.isBoard ? 0 : 15, moverRadius()), BELOW);
  const lines = links.filter(({ ends }) => ends.includes(room)).map(({ ends }) => lineOf(...ends));
  const allows = (box) => !lines.some((line) => runsThrough(line, box));
  addLabel(mark, [`${count} ${word}${isFull ? ", full" : ""}`], size, places, { needed: true, allows });
}

function drawChosen({ x, y, colour, trail }) {
  const radius = moverRadius();
  const points = lineThrough(trail).join(" ");
  add(layers.trail, "polyline", { points, fill: "none", stroke: colour, "stroke-width": 1.2 * radius, opacity: 0.45 });
  const ring = { cx: x, cy: y, r: Math.max(1.5 * radius, pixels(9)), fill: "none" };
  add(layers.chosen, "circle", { ...ring, stroke: "white", "stroke-width": pixels(6) });
  add(layers.chosen, "circle", { ...ring, stroke: "black", "stroke-width": pixels(3), "stroke-dasharray": pixels(5) });
}
