"""Reading and checking settings, before any job starts."""
