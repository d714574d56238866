"""From views or captions to concept scores."""
