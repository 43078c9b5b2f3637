"""Moving a campaign in from a spreadsheet: the GM sets many facts at once."""
