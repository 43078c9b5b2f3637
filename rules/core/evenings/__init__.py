"""When people meet to play: a battle's date, club night and its tables. These dates stay put when deadlines move."""
