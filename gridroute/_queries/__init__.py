"""The public questions about routes. Each checks its arguments, and hands a space to a search."""
