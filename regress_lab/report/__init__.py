"""What a user takes away from an analysis: the HTML report, and the script."""
