"""The server's process: its tuning, and the release of departed visitors."""
