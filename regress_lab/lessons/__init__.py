"""The lessons: their text, and the answers that the data gives to their exercises."""
