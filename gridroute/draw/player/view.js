// Which part of the picture is on the screen: zoom and pan, by mouse, wheel or fingers.
const picture = document.querySelector("svg");
const [pictureWidth, pictureHeight] = picture.getAttribute("viewBox").split(" ").slice(2).map(Number);
const LEGIBLE_SPACING = 20; // The pixels between two rooms at which numbered movers fit.
const MARGIN = 14;

// The point of the picture at the middle of the screen, and the pixels to one of its units.
const view = { x: pictureWidth / 2, y: pictureHeight / 2, scale: 1, onChange() {}, onTap() {} };

function fittingScale() {
  const { width, height } = picture.getBoundingClientRect();
  return Math.max(Math.min((width - MARGIN) / pictureWidth, (height - MARGIN) / pictureHeight), 1e-3);
}

function legibleScale() {
  return LEGIBLE_SPACING / motion.spacing;
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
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
  const scale = clamp(view.scale * factor, least, 6 * Math.max(least, legibleScale()));
  const [x, y] = event ? pointOf(event) : [view.x, view.y];
  const kept = view.scale / scale;
  look(x + (view.x - x) * kept, y + (view.y - y) * kept, scale);
}

function fit() {
  look(view.x, view.y, fittingScale());
}

function pointOf({ clientX, clientY }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
  return [point.x, point.y];
}

const pointers = new Map();
let dragged = 0;

picture.onpointerdown = (event) => {
  if (!pointers.size) dragged = 0;
  pointers.set(event.pointerId, event);
};

addEventListener("pointermove", (event) => {
  const before = pointers.get(event.pointerId);
  if (!before) return;
  const other = [...pointers.values()].find((it) => it !== before);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  pointers.set(event.pointerId, event);
  dragged += apart(before, event);
  if (other) return zoom(apart(event, other) / (apart(before, other) || 1), other);
  const [right, down] = [event.clientX - before.clientX, event.clientY - before.clientY];
  look(view.x - right / view.scale, view.y - down / view.scale, view.scale);
});

addEventListener("pointerup", (event) => {
  if (pointers.delete(event.pointerId) && dragged < 8) view.onTap(event);
});
addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
addEventListener("resize", () => zoom(1));
picture.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 400), event);
}, { passive: false });
