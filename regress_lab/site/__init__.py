"""Live figures as pages that need no server: one exported file, or a whole site."""
