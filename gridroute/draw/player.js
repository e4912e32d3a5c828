// Plays `motion`: streams of movers that set out along their track one turn apart.
const [button, slider, speed, readout] =
  ["play", "turn", "speed", "status"].map((id) => document.getElementById(id));
const picture = document.querySelector("svg");
const layer = add(picture, "g", { id: "movers" });
const ants = motion.kind === "ants";
const total = motion.streams.reduce((sum, stream) => sum + stream.count, 0);
let time = 0;
let frame = null;

function add(parent, tag, attributes) {
  const element = parent.appendChild(document.createElementNS(picture.namespaceURI, tag));
  for (const name in attributes) element.setAttribute(name, attributes[name]);
  return element;
}

// Ants are numbered from 1 in the order in which they set out; agents from 0.
function label(index, delay) {
  if (!ants) return index;
  if (motion.turns === 1 && total > 1) return "all";
  const upTo = (stream, at) => Math.min(stream.count, delay + (at <= index));
  return motion.streams.reduce((sum, stream, at) => sum + upTo(stream, at), 0);
}

// Each mover that can be seen now. An ant in the start or the end room cannot.
function* movers() {
  for (const [index, { points, count, colour }] of motion.streams.entries()) {
    const length = points.length - 1;
    const first = ants ? Math.max(0, Math.floor(time - length) + 1) : 0;
    const end = ants ? Math.min(count, Math.ceil(time), motion.turns - length + 1) : 1;
    for (let delay = first; delay < end; delay++) {
      const along = Math.min(time - delay, length);
      const [from, to] = [points[Math.floor(along)], points[Math.ceil(along)]];
      const [x, y] = from.map((value, axis) => value + (to[axis] - value) * (along % 1));
      yield { x, y, colour, text: String(label(index, delay)) };
    }
  }
}

function arrived(turn) {
  if (turn === motion.turns) return total;
  const done = ({ points, count }) => Math.max(0, Math.min(count, turn - points.length + 2));
  return motion.streams.reduce((sum, stream) => sum + done(stream), 0);
}

function show() {
  let used = 0;
  for (const { x, y, colour, text } of movers()) {
    const mover = layer.children[used++] ?? newMover();
    mover.setAttribute("transform", `translate(${x} ${y})`);
    mover.firstChild.setAttribute("fill", colour);
    mover.lastChild.setAttribute("font-size", motion.radius * Math.min(1.2, 2.7 / text.length));
    mover.lastChild.textContent = text;
  }
  while (layer.children.length > used) layer.lastChild.remove();
  const turn = Math.floor(time);
  slider.value = turn;
  readout.value = `Turn ${turn} of ${motion.turns}: ${arrived(turn)} of ${total} ${motion.kind} arrived`;
}

function newMover() {
  const mover = add(layer, "g", {});
  add(mover, "circle", { r: motion.radius, stroke: "white", "stroke-width": motion.radius / 8 });
  add(mover, "text", { fill: "white", "text-anchor": "middle", "dominant-baseline": "central" });
  return mover;
}

function play() {
  if (time >= motion.turns) time = 0;
  button.textContent = "Pause";
  let before = null;
  frame = requestAnimationFrame(function advance(now) {
    time += (Math.min(now - (before ?? now), 250) / 1000) * speed.value;
    before = now;
    if (time >= motion.turns) return pause(motion.turns);
    show();
    frame = requestAnimationFrame(advance);
  });
}

function pause(turn) {
  cancelAnimationFrame(frame);
  frame = null;
  time = turn;
  button.textContent = "Play";
  show();
}

slider.max = motion.turns;
slider.oninput = () => pause(Number(slider.value));
button.onclick = () => (frame === null ? play() : pause(Math.round(time)));
show();
