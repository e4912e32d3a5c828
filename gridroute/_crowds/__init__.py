"""The questions that move many pieces at once: ants, people and agents."""
