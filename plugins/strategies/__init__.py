"""Ways to question a language model about an interview."""
