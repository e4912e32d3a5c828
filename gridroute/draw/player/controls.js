// The clock, the buttons and keys that drive it, and the words beside the picture.
const byId = (id) => document.getElementById(id);
const [playButton, slider, speed, readout, faultNote, aboutNote] =
  ["play", "turn", "speed", "status", "fault", "about"].map(byId);
const ROUTE_ROOMS = 6; // How many rooms of a route are named on each side of a mover.
let time = 0;
let frame = null;
let tapped = null;
let pointedAt = null;

function show() {
  const turn = Math.floor(time);
  const movers = [...moversAt(time)];
  const chosen = pointedAt ?? tapped;
  const subject = chosen && moverAt(chosen.stream, chosen.rank, time);
  const isAtFault = Boolean(motion.fault.text) && time === motion.turns;
  drawTrail(subject);
  drawMovers(movers);
  drawGoals(movers);
  drawEnds(turn);
  drawFault(isAtFault);
  note(aboutNote, subject && about(subject));
  note(faultNote, isAtFault && motion.fault.text);
  slider.value = turn;
  readout.value = `Turn ${turn} of ${motion.turns}: ${arrivedBy(turn)} of ${motion.total} ${motion.kind} arrived`;
}

function note(element, text) {
  element.hidden = !text;
  if (text && element.textContent !== text) element.textContent = text;
}

function about({ stream, rank, along, room }) {
  const names = stream.track.map((at) => motion.rooms[at][2]);
  const isNamed = (at) => Math.abs(at - Math.round(along)) <= ROUTE_ROOMS || at % (names.length - 1) === 0;
  const route = names.map((name, at) => (isNamed(at) ? name : "…"));
  const short = route.filter((name, at) => name !== route[at - 1]).join(" → ");
  const who = `${ants ? "Ant" : agents ? "Agent" : "A group of"} ${nameOf(stream, rank)}`;
  return `${who}, in ${motion.rooms[room][2]}\nRoute: ${short}`;
}

// The nearest mover within a fingertip of the pointer.
function moverNear(event) {
  const [x, y] = pointOf(event);
  let [nearest, reach] = [null, Math.max(moverRadius(), pixels(event.pointerType === "touch" ? 22 : 8))];
  for (const mover of moversAt(time)) {
    const distance = Math.hypot(mover.x - x, mover.y - y);
    if (distance <= reach) [nearest, reach] = [mover, distance];
  }
  return nearest;
}

function play() {
  if (time >= motion.turns) time = 0;
  playButton.textContent = "Pause";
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
  time = clamp(turn, 0, motion.turns);
  playButton.textContent = "Play";
  if (time === motion.turns && motion.fault.rooms.length) lookAt(motion.fault.rooms[0], view.scale);
  show();
}

function lookAt(room, scale) {
  look(motion.rooms[room][0], motion.rooms[room][1], scale);
}

const actions = {
  play: () => (frame === null ? play() : pause(Math.round(time))),
  back: () => pause(Math.ceil(time) - 1),
  forward: () => pause(Math.floor(time) + 1),
  in: () => zoom(1.5),
  out: () => zoom(1 / 1.5),
  fit,
};
const keys = {
  " ": actions.play, ArrowLeft: actions.back, ArrowRight: actions.forward,
  Home: () => pause(0), End: () => pause(motion.turns),
  "+": actions.in, "=": actions.in, "-": actions.out, 0: actions.fit,
};

// A clicked button gives up the focus, so that Space then plays and does not press it again.
for (const id in actions) {
  byId(id).onclick = (event) => {
    if (event.detail) event.target.blur();
    actions[id]();
  };
}
addEventListener("keydown", (event) => {
  const isForControl = event.target === speed || (event.key === " " && event.target.tagName === "BUTTON");
  if (!keys[event.key] || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
picture.onpointermove = picture.onpointerleave = (event) => {
  const isHovering = event.type === "pointermove" && event.pointerType !== "touch";
  pointedAt = isHovering ? moverNear(event) : null;
  show();
};
view.onTap = (event) => {
  tapped = moverNear(event);
  show();
};
view.onChange = show;
speed.onchange = () => speed.blur();
slider.max = motion.turns;
slider.oninput = () => pause(Number(slider.value));

show(); // The words take their room first, since the picture gets what is left.
if (motion.rooms.length) lookAt(0, Math.max(fittingScale(), legibleScale()));
else fit();
