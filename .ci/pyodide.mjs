// Make the three headline calls in Pyodide: node pyodide.mjs WHEEL
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const python = await loadPyodide();
python.unpackArchive(new Uint8Array(readFileSync(process.argv[2])), "wheel");
const answers = python.runPython(String.raw`
from gridroute import minimum_moves, route_ants, solve_puzzle

board = ["...", ".X.", "..."]
[
    minimum_moves(board, (0, 0), (1, 2)),
    solve_puzzle(board, (0, 0), (2, 2)).directions,
    route_ants("3\n##start\na 0 0\n##end\nb 1 0\na-b").turns,
]
`);
assert.deepEqual(answers.toJs(), [2, "RRDD", 3]);
console.log(`runs in Pyodide ${python.version}`);
