"""Live figures, and the script that plays them in a browser, with or without a server."""
