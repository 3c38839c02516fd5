package dev.weir.engine.catalyst;

import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.internal.SQLConf;

/** Checks SQL against Spark's grammar, with no session. */
public final class SqlSyntax {
  private SqlSyntax() {}

  /** Throws what Spark's parser would, under these settings. */
  public static void check(String written, Map<String, String> settings) {
    String sql = FlinkSyntax.forSpark(written);
    if (!matchesGrammar(sql)) {
      SQLConf conf = new SQLConf();
      conf.setConfString("spark.sql.variable.substitute", "false");
      settings.forEach(conf::setConfString);
      SQLConf.withExistingConf(conf, () -> new SparkSqlParser().parsePlan(sql));
    }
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
