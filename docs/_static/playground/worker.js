// Runs the visitor's program in Pyodide, away from the page so that loading never freezes it.
// Each message has an `answer`, or an `error`.

// It follows the program, and reads its names. If there is no route, it finds out why.
const ANSWER = `
import json
import gridroute

def is_crossed(a, b):
    return all(min(ends) <= at <= max(ends) for at, *ends in zip(goal, a, b))

def cause():
    if globals().get("way"):
        return "guard"
    is_on_hexagons = isinstance(globals().get("rule"), gridroute.Hex)
    if is_on_hexagons or not gridroute.find_path(gridroute.Step(grid, diagonals="always"), start, goal):
        return "walls"
    if not gridroute.find_path(grid, start, goal):
        return "corners"
    slides = ((a, b) for a in gridroute.distance_field(rule, [start]) for b, _ in rule.moves(a))
    return "overshoots" if any(is_crossed(*slide) for slide in slides) else "misses"

found = path and {"states": path.states, "labels": path.labels, "cost": path.cost, "costs": path.costs}
marks = {name: globals().get(name) for name in ("cuts", "guard")}
json.dumps({"path": found, **marks, "cause": None if path else cause()})
`;

async function load() {
  const { loadPyodide } = await import("./pyodide/pyodide.mjs");
  const wheel = new URLSearchParams(location.search).get("wheel");
  // Pyodide waits for ever for a file that it could not fetch, so they are tried here first.
  const [archive] = await Promise.all(
    [wheel, "pyodide/pyodide.asm.wasm", "pyodide/python_stdlib.zip"].map(download),
  );
  const python = await loadPyodide({ stdout() {} });
  python.unpackArchive(archive, "wheel");
  return python;
}

async function download(file) {
  const response = await fetch(file);
  if (!response.ok) throw new Error(`${file} gave status ${response.status}`);
  return response.arrayBuffer();
}

const loaded = load();

onmessage = async ({ data: program }) => {
  try {
    const python = await loaded;
    const globals = python.toPy({}); // No name is left over from the program before.
    postMessage({ answer: JSON.parse(python.runPython(program + ANSWER, { globals })) });
    globals.destroy();
  } catch (error) {
    postMessage({ error: error.message });
  }
};
