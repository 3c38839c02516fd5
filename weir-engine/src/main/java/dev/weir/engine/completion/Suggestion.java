package dev.weir.engine.completion;

/** A word that fits at the cursor, and what it is, such as a table or an option. */
public record Suggestion(String word, String kind) {}
