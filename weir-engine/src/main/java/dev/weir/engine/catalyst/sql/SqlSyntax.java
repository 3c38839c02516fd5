package dev.weir.engine.catalyst.sql;

import com.google.common.collect.Maps;
import dev.weir.engine.catalyst.guard.CheckedSql;
import dev.weir.engine.catalyst.guard.ParsedPlans;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.internal.SQLConf;

/** Checks SQL against Spark's grammar, with no session. */
public final class SqlSyntax {
  private SqlSyntax() {}

  /** Throws what Spark's parser would, under these settings. */
  public static void check(String written, Map<String, String> settings) {
    String sql = FlinkSyntax.forSpark(written);
    if (!matchesGrammar(sql)) {
      parseOrThrow(sql, settings);
    }
  }

  /** Returns what a check can tell of a statement, or empty if it is malformed. */
  public static Optional<CheckedSql> examine(
      String written, Map<String, String> settings, BinaryOperator<String> paths) {
    LogicalPlan plan;
    try {
      plan =
          ParsedPlans.rewrite(
              parseOrThrow(FlinkSyntax.forSpark(written), settings), WindowCalls::asGenerator);
    } catch (Exception malformed) { // Spark throws a checked exception without declaring it.
      return Optional.empty();
    }
    return Optional.of(new CheckedSql(plan, paths));
  }

  private static LogicalPlan parseOrThrow(String sql, Map<String, String> settings) {
    SQLConf conf = new SQLConf();
    conf.setConfString("spark.sql.variable.substitute", "false");
    Maps.filterKeys(settings, key -> key.matches("spark\\.sql\\.(ansi|legacy|parser)\\..*"))
        .forEach(conf::setConfString);
    return SQLConf.withExistingConf(conf, () -> new SparkSqlParser().parsePlan(sql));
  }

  /**
   * The grammar alone loads several times faster than the parser around it, and most SQL passes.
   */
  private static boolean matchesGrammar(String sql) {
    SqlBaseLexer lexer = new SqlBaseLexer(CharStreams.fromString(sql.toUpperCase(Locale.ROOT)));
    lexer.removeErrorListeners();
    SqlBaseParser parser = new SqlBaseParser(new CommonTokenStream(lexer));
    parser.removeErrorListeners();
    parser.setBuildParseTree(false);
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    try {
      parser.singleStatement();
      return true;
    } catch (ParseCancellationException unsure) {
      return false;
    }
  }
}
