"""Speech and text as features."""
