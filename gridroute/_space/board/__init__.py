"""The spaces of the built-in rules on a grid or a volume, where a state is a cell's index."""
