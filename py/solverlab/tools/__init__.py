"""The pages. Each tool declares its controls, and says what to compute and draw."""
