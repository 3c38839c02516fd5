package dev.weir.lang.results;

/** A column of a result, with its SQL type. */
public record Column(String name, String type) {}
