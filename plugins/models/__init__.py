"""Ways to learn a target from features."""
