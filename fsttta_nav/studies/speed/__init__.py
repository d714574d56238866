"""How long a decision takes, against a plain baseline in the same run."""
