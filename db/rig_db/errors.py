"""The errors of the store. Each message is one line, and never holds a password."""


class DatabaseError(Exception):
    """The database cannot be opened, read or written."""


class UrlError(DatabaseError):
    """The URL names no database that can be used."""
