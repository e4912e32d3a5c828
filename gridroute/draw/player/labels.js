// Elements of the picture, and words that keep clear of each other.
const INK = "#2b3440";
const [ABOVE, BELOW] = [-1, 1];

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

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "bold 100px sans-serif";

function widthOf(text, size) {
  return (ruler.measureText(text).width * size) / 100;
}

// The boxes of this frame that words must not cover, each as its middle, its width and its height.
const taken = [];

// Whether a box is clear of those, and lies where it can be seen: on the picture, or on the screen beside it.
function isFree([x, y, width, height]) {
  const seen = picture.viewBox.baseVal;
  const isInside = (middle, extent, whole, shown) => Math.abs(2 * middle - whole) + extent <= Math.max(whole + pixels(MARGIN), shown);
  const overlaps = (box) => 2 * Math.abs(box[0] - x) < box[2] + width && 2 * Math.abs(box[1] - y) < box[3] + height;
  return isInside(x, width, pictureWidth, seen.width) && isInside(y, height, pictureHeight, seen.height) && !taken.some(overlaps);
}

// Whether a line touches a wide box, which is taken as a row of discs.
function runsThrough(line, [x, y, width, height]) {
  const distanceAt = (share) => distanceToLine([x + share * (width - height), y], line);
  return [-0.5, -0.25, 0, 0.25, 0.5].some((share) => distanceAt(share) < height / 2);
}

// Write some lines at the first free place that `places(width, height)` lists and `allows` takes. If
// there is none they are left out, unless they are `needed`.
function addLabel(parent, lines, size, places, { needed = false, allows = () => true, ...style } = {}) {
  const [width, height] = [Math.max(...lines.map((line) => widthOf(line, size))), 1.2 * size * lines.length];
  const boxes = places(width, height).map((place) => [...place, width, height]);
  const box = boxes.find((it) => isFree(it) && allows(it)) ?? (needed && boxes[0]);
  if (!box) return;
  taken.push(box);
  const label = add(parent, "text", {
    "font-size": size, "font-weight": "bold", "text-anchor": "middle", fill: INK,
    stroke: "white", "stroke-width": size / 4, "paint-order": "stroke", ...style,
  });
  for (const [at, line] of lines.entries()) {
    add(label, "tspan", { x: box[0], y: box[1] - height / 2 + (1.2 * at + 0.95) * size }).textContent = line;
  }
}

// Places beside a point, ever further away. The `first` is above it or below it.
function around([x, y], gap, first) {
  const sides = [[0, first], [0, -first], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
  return (width, height) =>
    [0, 1, 2, 3].flatMap((ring) =>
      sides.map(([right, down]) => {
        const shift = (extent) => gap * (right && down ? 0.7 : 1) + extent / 2 + ring * height;
        return [x + right * shift(width), y + down * shift(height)];
      }),
    );
}

// A number in a rounded box, which shrinks to keep to a `limit` on its width.
function addBadge(parent, text, radius, limit, fill, style = {}) {
  const size = Math.min(1.25 * radius, (0.9 * limit) / (widthOf(text, 1) || 1));
  const half = Math.min(Math.max(radius, widthOf(text, size) / 2 + radius / 5), Math.max(radius, limit / 2));
  const box = { x: -half, y: -radius, width: 2 * half, height: 2 * radius, rx: radius };
  add(parent, "rect", { ...box, fill, stroke: "white", "stroke-width": radius / 8, ...style });
  const words = { "font-size": size, y: 0.35 * size, "text-anchor": "middle", fill: fill === "white" ? INK : "white" };
  add(parent, "text", { ...words, visibility: isLegible() ? "visible" : "hidden" }).textContent = text;
  return 2 * half;
}
