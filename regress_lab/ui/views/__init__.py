"""What the pages show. Each view takes a study, so a lesson step can show it too."""
