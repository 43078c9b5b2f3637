"""What users bring: army and gang lists, spreadsheets, squad files and card tables. Nothing here knows a campaign."""
