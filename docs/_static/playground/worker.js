// Runs the visitor's program in Pyodide, away from the page so that loading never freezes it.
// Each message has an `answer`, or an `error`.

const ANSWER = `
import json
json.dumps(path and {"states": path.states, "labels": path.labels})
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
    postMessage({ answer: JSON.parse(python.runPython(program + ANSWER)) });
  } catch (error) {
    postMessage({ error: error.message });
  }
};
