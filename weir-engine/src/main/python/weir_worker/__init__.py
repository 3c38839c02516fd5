"""The process in which Weir runs Python. It is imported straight from the engine's jar."""
