"""The public questions. Each turns its places into states, searches, and turns the result back."""
