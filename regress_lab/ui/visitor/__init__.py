"""What one visitor has chosen and uploaded."""
