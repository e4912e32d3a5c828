// What is drawn over the picture. Text keeps a size that can be read at any zoom.
const INK = "#2b3440";
const ALARM = "#d11a2a";
const roomNames = [...picture.querySelectorAll(":scope > text")];
const [trail, faultLayer, moverLayer, goalLayer, countLayer] =
  ["trail", "faults", "movers", "goals", "counts"].map((id) => add(picture, "g", { id }));

function add(parent, tag, attributes = {}) {
  return set(parent.appendChild(document.createElementNS(picture.namespaceURI, tag)), attributes);
}

function set(element, attributes) {
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  return element;
}

function pixels(count) {
  return count / view.scale;
}

// When rooms are too close for numbers, movers are plain dots.
function isLegible() {
  return view.scale >= 0.999 * legibleScale();
}

function moverRadius() {
  return Math.max(Math.min(motion.radius, 0.48 * motion.spacing), pixels(isLegible() ? 9.5 : 3));
}

function addLabel(parent, text, x, y, size, style = {}) {
  add(parent, "text", {
    x, y, "font-size": size, "font-weight": "bold", "text-anchor": "middle", fill: INK,
    stroke: "white", "stroke-width": size / 4, "paint-order": "stroke", ...style,
  }).textContent = text;
}

function drawMovers(movers) {
  const radius = moverRadius();
  while (moverLayer.children.length > movers.length) moverLayer.lastChild.remove();
  for (const [at, { stream, rank, x, y }] of movers.entries()) {
    const mark = set(moverLayer.children[at] ?? newMover(), { transform: `translate(${x} ${y})` });
    const name = nameOf(stream, rank);
    const size = Math.max(radius * Math.min(1.2, 2.7 / name.length), pixels(10));
    const half = isLegible() ? Math.max(radius, 0.29 * size * name.length) : radius;
    set(mark.firstChild, {
      x: -half, y: -radius, width: 2 * half, height: 2 * radius, rx: radius,
      fill: stream.colour, "stroke-width": radius / 8,
    });
    set(mark.lastChild, { "font-size": size, visibility: isLegible() ? "visible" : "hidden" });
    mark.lastChild.textContent = name;
  }
}

function newMover() {
  const mark = add(moverLayer, "g");
  add(mark, "rect", { stroke: "white" });
  add(mark, "text", { fill: "white", "text-anchor": "middle", "dominant-baseline": "central" });
  return mark;
}

// A goal's number is inside its ring. If another agent stands there, it moves to the corner.
function drawGoals(movers) {
  goalLayer.replaceChildren();
  if (!agents || !isLegible()) return;
  const visitors = new Map(movers.map((mover) => [mover.room, mover.stream]));
  const radius = moverRadius();
  const size = Math.max(0.85 * radius, pixels(10));
  for (const stream of motion.streams) {
    const visitor = visitors.get(stream.track.at(-1));
    if (visitor === stream) continue;
    const [x, y] = motion.rooms[stream.track.at(-1)];
    const aside = visitor ? radius : 0;
    addLabel(goalLayer, stream.name, x + aside, y - aside + 0.35 * size, size, { fill: stream.colour });
  }
}

function drawEnds(turn) {
  const size = Math.max(13, pixels(12));
  for (const name of roomNames) {
    const isShown = isLegible() || roomNames.length <= 2;
    set(name, { "font-size": size, visibility: isShown ? "visible" : "hidden" });
  }
  countLayer.replaceChildren();
  for (const [room, text] of countsAt(turn)) {
    const [x, y] = motion.rooms[room];
    const half = 0.3 * size * text.length;
    addLabel(countLayer, text, clamp(x, half, pictureWidth - half), Math.min(y + 16 + size, pictureHeight), size);
  }
}

// The words below each room where movers begin or end.
function countsAt(turn) {
  if (ants) return new Map([[motion.ends[0], `${waitingAt(turn)} waiting`], [motion.ends[1], `${arrivedBy(turn)} arrived`]]);
  if (agents) return [];
  const shown = [...peopleAt(turn)].filter(([room, count]) => exits.has(room) || (count && isLegible()));
  return shown.map(([room, count]) => [room, exits.has(room) ? `${count} out` : `${count}`]);
}

function drawTrail(mover) {
  trail.replaceChildren();
  if (!mover) return;
  const points = mover.stream.track.map((room) => motion.rooms[room].slice(0, 2)).join(" ");
  const width = 1.2 * moverRadius();
  add(trail, "polyline", { points, fill: "none", stroke: mover.stream.colour, "stroke-width": width, opacity: 0.45 });
}

// A ring round the ant at fault, and a dashed line to the room that it asked for.
function drawFault(isShown) {
  faultLayer.replaceChildren();
  if (!isShown || !motion.fault.rooms.length) return;
  const places = motion.fault.rooms.map((room) => motion.rooms[room].slice(0, 2));
  const style = { fill: "none", stroke: ALARM, "stroke-width": pixels(3) };
  add(faultLayer, "polyline", { points: places.join(" "), "stroke-dasharray": pixels(6), ...style });
  add(faultLayer, "circle", { cx: places[0][0], cy: places[0][1], r: Math.max(19, 1.5 * moverRadius()), ...style });
}
