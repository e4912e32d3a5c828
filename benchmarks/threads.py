"""Time a batch on one thread and on two. It runs in a free-threaded Python, with no package."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from gridroute import Step, find_paths
from gridroute.formats import read_map, read_scenarios


def main(file, count):
    if sys._is_gil_enabled():
        raise SystemExit(f"{sys.executable} is not a free-threaded Python")
    rule, queries = Step(read_map(file), diagonals="both-open"), read_scenarios(f"{file}.scen")
    pairs = [(query.start, query.goal) for query in queries[:: len(queries) // int(count)]]
    del pairs[int(count) :]
    expected, seconds = find_paths(rule, pairs), {1: [], 2: []}
    for threads in [1, 2] * 3:
        with ThreadPoolExecutor(threads) as pool:
            began = time.perf_counter()
            paths = find_paths(rule, pairs, executor=pool)
            seconds[threads].append(time.perf_counter() - began)
        if paths != expected:
            raise SystemExit(f"wrong answer on {threads} threads")
    print(json.dumps([min(seconds[1]), min(seconds[2]), sys.version.split()[0]]))


if __name__ == "__main__":
    main(*sys.argv[1:])
