"""From text, rows, arrays and lists of edges to the insides of a world."""
