// The clock, the buttons and keys that drive it, and the words beside the picture.
const byId = (id) => document.getElementById(id);
const [playButton, slider, speed, readout, aboutNote] = ["play", "turn", "speed", "status", "about"].map(byId);
const HINT = model.search ? "" : aboutNote.textContent;
let time = 0;
let frame = null;
let picked = null; // The key of the mover that was tapped, which the view follows.
let pointedAt = null;

function subjectAt(key) {
  if (key === null) return null;
  const drawn = moversAt(time).find((mover) => String(mover.key) === String(key));
  return { ...model.follow(key, time), ...(drawn && { x: drawn.x, y: drawn.y }) };
}

function show() {
  const subject = subjectAt(pointedAt ?? picked);
  drawFrame(time, subject);
  aboutNote.textContent = subject?.words ?? HINT;
  slider.value = Math.floor(time);
  readout.value = `Turn ${Math.floor(time)} of ${motion.turns}: ${model.status(time)}`;
}

function goTo(when) {
  time = clamp(when, 0, motion.turns);
  pointedAt = null;
  const subject = subjectAt(picked) ?? moversAt(time).find((mover) => mover.isBlamed);
  if (subject) keepInView(subject.x, subject.y);
  else show();
}

// The key of the nearest mover or goal within a fingertip of the pointer; or else of the nearest link.
function keyNear(event) {
  const [x, y] = pointUnder(event);
  const fingertip = pixels(event.pointerType === "touch" ? 22 : 8);
  const nearest = (things, distanceTo, reach) =>
    things.filter((thing) => distanceTo(thing) <= reach).sort((a, b) => distanceTo(a) - distanceTo(b))[0]?.key;
  const goals = model.goals(time).map(({ key, room }) => ({ key, x: pointOf(room)[0], y: pointOf(room)[1] }));
  const things = [...moversAt(time).filter(({ name }) => name !== ""), ...goals];
  return (
    nearest(things, (thing) => Math.hypot(thing.x - x, thing.y - y), Math.max(1.3 * moverRadius(), fingertip)) ??
    nearest(model.links(time), ({ ends }) => distanceToLine([x, y], lineOf(...ends)), fingertip) ??
    null
  );
}

function play() {
  if (time >= motion.turns) time = 0;
  playButton.textContent = "Pause";
  let before = null;
  frame = requestAnimationFrame(function advance(now) {
    const later = time + (Math.min(now - (before ?? now), 250) / 1000) * speed.value;
    before = now;
    if (later >= motion.turns) return pause(motion.turns);
    goTo(later);
    frame = requestAnimationFrame(advance);
  });
}

function pause(turn) {
  cancelAnimationFrame(frame);
  frame = null;
  playButton.textContent = "Play";
  goTo(turn);
}

function zoomOnSubject(factor) {
  zoom(factor);
  goTo(time);
}

const actions = {
  play: () => (frame === null ? play() : pause(Math.round(time))),
  back: () => pause(Math.ceil(time) - 1),
  forward: () => pause(Math.floor(time) + 1),
  in: () => zoomOnSubject(1.5),
  out: () => zoomOnSubject(1 / 1.5),
  fit,
  jump() {
    picked = null;
    pause(motion.turns);
  },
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
  const isForControl = event.key === " " ? event.target.tagName === "BUTTON" : event.target === speed;
  if (!keys[event.key] || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
picture.onpointermove = picture.onpointerleave = (event) => {
  const key = event.type === "pointermove" && event.pointerType !== "touch" ? keyNear(event) : null;
  if (String(key) === String(pointedAt)) return;
  pointedAt = key;
  show();
};
view.onTap = (event) => {
  picked = keyNear(event);
  goTo(time);
};
view.onChange = show;
slider.max = motion.turns;
slider.oninput = () => pause(Number(slider.value));

if (motion.verdict) {
  byId("verdict").hidden = false;
  byId("verdict").className = motion.isLegal ? "legal" : "illegal";
  byId("judgement").textContent = motion.verdict;
  byId("written").textContent = motion.faultyTurn && `Turn ${motion.turns} was written as: ${motion.faultyTurn}`;
}
show(); // The words take their room first, since the picture gets what is left.
view.refit();
new ResizeObserver(() => view.refit()).observe(picture.parentNode);
