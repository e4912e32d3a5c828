// The board: its cells, their picture, and editing by pointer and by keyboard.
"use strict";

const HEXAGON_RADIUS = 1 / Math.sqrt(3);
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MEANINGS = { ".": "open", "#": "wall", "~": "mud", S: "start", G: "goal" };

class Board {
  // `rows` are strings of . # ~ S G. `changed()` follows each edit, and `settled()` the last of a
  // stroke. `say(text)` tells where the cursor is, or why an edit is refused.
  constructor(svg, rows, { changed, settled, say }) {
    Object.assign(this, { svg, changed, settled, say });
    this.paint = "#"; // What an open cell becomes.
    this.brush = null; // What the pointer leaves in the cells that it is dragged over.
    this.load(rows);
    svg.addEventListener("pointerdown", (event) => this.press(event));
    svg.addEventListener("pointermove", (event) => this.drag(event));
    svg.addEventListener("lostpointercapture", () => {
      this.brush = null;
      this.settled();
    });
    svg.addEventListener("keydown", (event) => this.type(event));
  }

  get rows() {
    return this.cells.map((row) => row.join(""));
  }

  at([row, column]) {
    return this.cells[row]?.[column];
  }

  find(letter) {
    const row = this.cells.findIndex((cells) => cells.includes(letter));
    return [row, this.cells[row].indexOf(letter)];
  }

  // Editing

  load(rows) {
    this.cells = rows.map((row) => [...row]);
    this.cursor ??= this.find("S");
    this.setHexagons(Boolean(this.hexagons));
  }

  put(cell, letter) {
    const before = this.at(cell);
    const refusal = before !== letter && this.refusal(before, letter);
    this.cursor = cell;
    this.place(this.markers.cursor, cell);
    if (before !== letter && !refusal) {
      if ("SG".includes(letter)) this.write(this.find(letter), ".");
      this.write(cell, letter);
      this.changed();
    }
    this.say(refusal || `Row ${cell[0]}, column ${cell[1]}: ${MEANINGS[this.at(cell)]}`);
  }

  // Nothing covers the start or the goal, and they cover nothing.
  refusal(before, letter) {
    if ("SG".includes(before)) return `The ${MEANINGS[before]} is in the way. Move it first.`;
    const isBlocked = "SG".includes(letter) && before !== ".";
    return isBlocked && `The ${MEANINGS[letter]} needs open ground. Erase the ${MEANINGS[before]} first.`;
  }

  write([row, column], letter) {
    this.cells[row][column] = letter;
    this.shapes[row][column].setAttribute("class", MEANINGS[letter]);
    if ("SG".includes(letter)) this.place(this.markers[letter], [row, column]);
  }

  clear() {
    this.cells.forEach((letters, row) =>
      letters.forEach((letter, column) => "#~".includes(letter) && this.write([row, column], ".")),
    );
    this.changed();
    this.settled();
  }

  brushFor(cell) {
    return "SG".includes(this.at(cell)) ? this.at(cell) : this.flipped(cell);
  }

  flipped(cell) {
    return this.at(cell) === this.paint ? "." : this.paint;
  }

  cellAt(x, y) {
    return document.elementFromPoint(x, y)?.dataset.cell?.split(",").map(Number);
  }

  press(event) {
    const cell = this.cellAt(event.clientX, event.clientY);
    if (!cell || event.button || !event.isPrimary) return;
    this.svg.focus({ preventScroll: true });
    this.svg.setPointerCapture(event.pointerId);
    this.brush = this.brushFor(cell);
    this.pointer = [event.clientX, event.clientY];
    this.drag(event);
  }

  // A quick drag reports few points, so the way between them is walked in short steps.
  drag({ clientX, clientY, isPrimary }) {
    if (!this.brush || !isPrimary) return;
    const [x, y] = this.pointer;
    const steps = Math.ceil(Math.hypot(clientX - x, clientY - y) / 6) || 1;
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      const cell = this.cellAt(x + (clientX - x) * share, y + (clientY - y) * share);
      if (cell) this.put(cell, this.brush);
    }
    this.pointer = [clientX, clientY];
  }

  type(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const letter = event.key.toUpperCase();
    const isFlip = event.key === " " || event.key === "Enter";
    if (event.key in ARROWS) {
      const next = this.cursor.map((index, axis) => index + ARROWS[event.key][axis]);
      if (this.at(next)) this.put(next, this.at(next));
      else this.say("That is the edge of the board.");
    } else if (isFlip || letter === "S" || letter === "G") {
      if (!event.repeat) {
        this.put(this.cursor, isFlip ? this.flipped(this.cursor) : letter);
        this.settled();
      }
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation(); // Sphinx has keys of its own.
  }

  // Drawing

  // Hexagons are in the layout "odd-r": odd rows are shifted right by half a cell.
  centre([row, column]) {
    if (!this.hexagons) return [column + 0.5, row + 0.5];
    return [column + 0.5 + (row % 2) / 2, (1 + 1.5 * row) * HEXAGON_RADIUS];
  }

  outline() {
    const [sides, radius] = this.hexagons ? [6, HEXAGON_RADIUS] : [4, Math.SQRT1_2];
    const angles = Array.from({ length: sides }, (_, side) => ((2 * side + 1) * Math.PI) / sides);
    return angles.map((angle) => [radius * Math.cos(angle), radius * Math.sin(angle)]).join(" ");
  }

  add(tag, attributes, parent = this.svg) {
    const element = document.createElementNS(this.svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return parent.appendChild(element);
  }

  place(element, cell) {
    element.setAttribute("transform", `translate(${this.centre(cell)})`);
    return element;
  }

  setHexagons(hexagons) {
    this.hexagons = hexagons;
    const points = this.outline();
    const width = this.cells[0].length + (hexagons ? 0.5 : 0);
    const height = this.centre([this.cells.length - 1, 0])[1] + this.centre([0, 0])[1];
    this.svg.setAttribute("viewBox", `-0.05 -0.05 ${width + 0.1} ${height + 0.1}`);
    this.svg.replaceChildren();
    this.shapes = this.cells.map((letters, row) =>
      letters.map((letter, column) => {
        const attributes = { points, class: MEANINGS[letter], "data-cell": [row, column] };
        return this.place(this.add("polygon", attributes), [row, column]);
      }),
    );
    this.route = this.add("g", { id: "route" });
    this.patrol = this.add("g", { id: "patrol" });
    this.cuts = this.add("g", { id: "cuts" });
    this.markers = { S: this.addEnd("S"), G: this.addEnd("G") };
    this.markers.cursor = this.place(this.add("polygon", { points, id: "cursor" }), this.cursor);
  }

  addEnd(letter) {
    const marker = this.add("g", { class: `marker ${MEANINGS[letter]}` });
    this.add("circle", { r: 0.38 }, marker);
    this.add("text", { transform: "scale(0.03)" }, marker).textContent = letter;
    return this.place(marker, this.find(letter));
  }

  // The guard's beat, and both walkers again and again. The traveller is at its `states` at its `costs`.
  showPatrol(guard, path) {
    this.patrol.replaceChildren();
    if (!guard) return;
    this.add("polyline", { points: guard.map((cell) => this.centre(cell)).join(" ") }, this.patrol);
    const times = Array.from({ length: (path?.cost ?? guard.length) + 1 }, (_, time) => time);
    const walk = (kind, cellAt) => {
      const values = times.map((time) => this.centre(cellAt(time))).join(";");
      const walker = this.add("circle", { r: 0.28, class: kind }, this.patrol);
      this.add("animateMotion", { values, dur: `${times.length / 3}s`, calcMode: "linear", repeatCount: "indefinite" }, walker);
    };
    walk("guard", (time) => guard[time % guard.length]);
    if (path) walk("traveller", (time) => path.states[path.costs.findLastIndex((cost) => cost <= time)]);
    this.svg.setCurrentTime(0);
  }

  showRoute(states, chokepoints) {
    const centres = states.map((cell) => this.centre(cell));
    this.route.replaceChildren();
    this.add("polyline", { points: centres.join(" ") }, this.route);
    for (const [cx, cy] of centres) this.add("circle", { cx, cy, r: 0.13 }, this.route);
    this.cuts.replaceChildren();
    for (const cell of chokepoints) this.place(this.add("path", { d: "M-.3 -.3l.6 .6m0 -.6l-.6 .6" }, this.cuts), cell);
  }
}
