"""The open document: its cursor, history, earlier runs and undo."""
