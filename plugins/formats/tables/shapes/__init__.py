"""Tables that hold more than one recording a person: several tasks, or measured features."""
