package dev.weir.engine.core;

import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** What a statement gave: its rows, and their table's name if it has one. */
public record Result(Dataset<Row> rows, Optional<String> table) {}
