"""What users bring: spreadsheets, squad files and card tables."""
