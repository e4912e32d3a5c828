// Which part of the picture is on the screen: zoom and pan, by mouse, wheel or fingers.
const picture = document.querySelector("svg");
const [pictureWidth, pictureHeight] = picture.getAttribute("viewBox").split(" ").slice(2).map(Number);
// The pixels between two rooms when the page opens, at the least. An evacuation has many words and
// numbers, and a search is seen whole.
const COMFORTABLE_SPACING = motion.kind === "people" ? 46 : motion.kind === "search" ? 0 : 20;
const LEGIBLE_SPACING = 11; // With fewer, movers are plain dots.
const MARGIN = 14;

// The point of the picture at the middle of the screen, and the pixels to one of its units.
// `refit` does again whatever set them last, for a screen of another size.
const view = { x: pictureWidth / 2, y: pictureHeight / 2, scale: 1, refit: openView, onChange() {}, onTap() {} };

function fittingScale() {
  const { width, height } = picture.getBoundingClientRect();
  return Math.max(Math.min((width - MARGIN) / pictureWidth, (height - MARGIN) / pictureHeight), 1e-3);
}

function comfortableScale() {
  return Math.max(fittingScale(), COMFORTABLE_SPACING / motion.spacing);
}

function isLegible() {
  return view.scale * motion.spacing >= LEGIBLE_SPACING;
}

function look(x, y, scale) {
  const { width, height } = picture.getBoundingClientRect();
  view.scale = scale;
  const [across, down] = [width / scale, height / scale];
  const within = (middle, seen, all) => {
    const reach = Math.max(0, (all - seen) / 2 + MARGIN / 2 / scale);
    return clamp(middle, all / 2 - reach, all / 2 + reach);
  };
  view.x = within(x, across, pictureWidth);
  view.y = within(y, down, pictureHeight);
  picture.setAttribute("viewBox", `${view.x - across / 2} ${view.y - down / 2} ${across} ${down}`);
  view.onChange();
}

// Zoom so that what is under `event`, or else the middle, stays where it is.
function zoom(factor, event) {
  const least = fittingScale();
  const scale = clamp(view.scale * factor, least, 6 * Math.max(comfortableScale(), 20 / motion.spacing));
  const [x, y] = event ? pointUnder(event) : [view.x, view.y];
  const kept = view.scale / scale;
  view.refit = scale === least ? fit : () => zoom(1);
  look(x + (view.x - x) * kept, y + (view.y - y) * kept, scale);
}

function fit() {
  view.refit = fit;
  look(view.x, view.y, fittingScale());
}

// The page opens on its first room, or on all the exits of a building.
function openView() {
  const points = (motion.exits ?? [0]).filter((room) => room < motion.rooms.length).map(pointOf);
  const spans = [0, 1].map((axis) => [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis]))));
  const scale = () => {
    const { width, height } = picture.getBoundingClientRect();
    const showingAll = spans.map(([least, most], axis) => 0.8 * [width, height][axis] / Math.abs(most - least));
    return Math.max(fittingScale(), Math.min(comfortableScale(), ...showingAll));
  };
  view.refit = () => look(view.x, view.y, scale());
  const [x, y] = points.length ? spans.map(([least, most]) => (least + most) / 2) : [view.x, view.y];
  look(x, y, scale());
}

// Pan no further than it takes to have a point in the middle half of the screen.
function keepInView(x, y) {
  const { width, height } = picture.getBoundingClientRect();
  const near = (middle, point, extent) => clamp(middle, point - extent / 4 / view.scale, point + extent / 4 / view.scale);
  look(near(view.x, x, width), near(view.y, y, height), view.scale);
}

function pointUnder({ clientX, clientY }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
  return [point.x, point.y];
}

const pointers = new Map();
let dragged = 0;

picture.onpointerdown = (event) => {
  if (!pointers.size) dragged = 0;
  pointers.set(event.pointerId, event);
  picture.setPointerCapture(event.pointerId); // The mark under a finger is replaced in every frame.
};

addEventListener("pointermove", (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  const other = [...pointers.values()].find((it) => it !== before);
  const between = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  pointers.set(event.pointerId, event);
  dragged += between(before, event);
  if (other) return zoom(between(event, other) / (between(before, other) || 1), other);
  const [right, down] = [event.clientX - before.clientX, event.clientY - before.clientY];
  look(view.x - right / view.scale, view.y - down / view.scale, view.scale);
});

addEventListener("pointerup", (event) => {
  if (pointers.delete(event.pointerId) && dragged < 8) view.onTap(event);
});
addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
picture.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 400), event);
}, { passive: false });
