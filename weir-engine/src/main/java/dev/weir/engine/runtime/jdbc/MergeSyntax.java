package dev.weir.engine.runtime.jdbc;

import java.util.List;

/**
 * The statements of an upsert in which databases differ. Each is a format, and calls the table
 * {@code t} and the temporary table of new rows {@code s}.
 *
 * @param createStage takes the temporary table's name and a query that gives its columns
 * @param afterLoading statements that take the temporary table's name and its keys
 * @param update takes the two tables, the match of their keys, a further condition, and assignments
 * @param assignment takes a column
 * @param delete takes the first four of {@code update}'s
 */
public record MergeSyntax(
    String createStage,
    List<String> afterLoading,
    String update,
    String assignment,
    String delete) {}
