"""The spaces of ``Turning``, where a state is a place with a heading."""
