package dev.weir.engine.script;

import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/**
 * The result of a {@code save}: one row that describes the script's job, as Byzer's clients expect.
 */
final class JobRow {
  private static final String COLUMNS =
      """
      owner string, jobType string, jobName string, jobContent string, groupId string,
      progress struct<totalJob: bigint, currentJobIndex: bigint, script: string>, startTime bigint, timeout bigint
      """;
  private static final long NO_TIMEOUT = -1;

  private JobRow() {}

  static Dataset<Row> of(ScriptContext context, Statement save, Workspace workspace) {
    Script script = context.script();
    List<Statement> saves =
        script.statements().stream().filter(Statement.Save.class::isInstance).toList();
    Secrets secrets = context.environment().secrets();
    Row progress =
        RowFactory.create(
            (long) saves.size(), saves.indexOf(save) + 1L, secrets.mask(save.span().text()));
    Row job =
        RowFactory.create(
            context.environment().owner(),
            "script",
            script.source().name(),
            secrets.mask(script.source().content()),
            context.id(),
            progress,
            context.started().toEpochMilli(),
            NO_TIMEOUT);
    return workspace.spark().createDataFrame(List.of(job), StructType.fromDDL(COLUMNS));
  }
}
