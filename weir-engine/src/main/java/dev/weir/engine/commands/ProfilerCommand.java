package dev.weir.engine.commands;

import dev.weir.engine.catalyst.sql.ParsedSql;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.SqlLexicon;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** {@code !profiler}. */
public final class ProfilerCommand extends PlainCommand {
  /** These would pass by the checks of type="conf", or list settings with their secrets. */
  private static final Pattern SETTING = Pattern.compile("(?i)\\s*(re)?set\\b");

  public ProfilerCommand() {
    super(
        "profiler",
        "sql STATEMENT | explain QUERY | conf",
        "Any statement of Spark SQL, a query's plan, or the session's settings.");
  }

  @Override
  public boolean takesSql() {
    return true;
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    String action = arguments.isEmpty() ? "" : arguments.get(0).text().toLowerCase(Locale.ROOT);
    if (action.equals("conf") && arguments.size() == 1) {
      return Optional.of(Step.of(workspace -> Optional.of(settings(workspace, caller))));
    }
    if (arguments.size() != 2 || !(action.equals("sql") || action.equals("explain"))) {
      return Optional.empty();
    }
    Rendered sql = arguments.get(1);
    refuseSetting(sql);
    caller.checkSql(sql);
    return Optional.of(action.equals("sql") ? statement(sql) : plan(sql, caller));
  }

  private static void refuseSetting(Rendered sql) {
    String text = sql.text();
    BitSet comments = SqlLexicon.comments(text, 0, text.length());
    int start = 0;
    while (start < text.length()
        && (comments.get(start) || Character.isWhitespace(text.charAt(start)))) {
      start++;
    }
    if (SETTING.matcher(text.substring(start)).lookingAt()) {
      throw new ScriptException(
          sql.position(),
          "!profiler sql does not change or list settings",
          "use set NAME=\"VALUE\" where type=\"conf\", or !profiler conf");
    }
  }

  private static Step statement(Rendered sql) {
    return Step.of(workspace ->
            Optional.of(workspace.parse(sql).run()).filter(rows -> !rows.schema().isEmpty()))
        .rehearsedBy(workspace -> {
          ParsedSql parsed = workspace.parse(sql);
          if (parsed.isQuery() || parsed.onlyDescribes() || parsed.isTemporary()) {
            return Optional.of(parsed.run());
          }
          throw new NotRehearsedException("a dry run does not run what may change something");
        });
  }

  private static Step plan(Rendered sql, Caller caller) {
    return Step.of(workspace -> {
      ParsedSql parsed = workspace.parse(sql);
      if (!parsed.isQuery()) {
        throw new ScriptException(sql.position(), "!profiler explain needs a query");
      }
      return Optional.of(ExplainCommand.plan(parsed.run(), workspace, caller));
    });
  }

  private static Dataset<Row> settings(Workspace workspace, Caller caller) {
    Map<String, String> all = workspace.maskedSettings(caller);
    return workspace.textTable(
        List.of("key", "value"),
        all.entrySet().stream().map(each -> List.of(each.getKey(), each.getValue())).toList());
  }
}
