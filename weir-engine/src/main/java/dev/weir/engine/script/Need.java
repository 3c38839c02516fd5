package dev.weir.engine.script;

/**
 * Something that a script reads, writes or runs.
 *
 * @param action such as "read path"
 * @param isKnown false if the name is given as written, since only a run can tell the rest
 */
public record Need(int line, String action, String name, boolean isKnown) {}
