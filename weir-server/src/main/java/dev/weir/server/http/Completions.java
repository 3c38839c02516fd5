package dev.weir.server.http;

import com.google.common.base.CharMatcher;
import dev.weir.engine.Contents;
import dev.weir.engine.Session;
import dev.weir.engine.completion.Suggestion;
import dev.weir.lang.text.Source;
import dev.weir.lang.text.Span;
import dev.weir.server.work.Sessions;
import java.util.List;
import java.util.Map;

/** Completion, for Byzer's clients and for Weir's own. */
record Completions(Sessions sessions) {
  private static final int USUAL_COUNT = 100;

  Endpoint endpoint() {
    return Endpoint.of(
        "/weir/complete",
        "The words that fit at the cursor.",
        this::forWeir,
        Parameter.SQL,
        Parameter.CURSOR,
        Parameter.CONVERSATION);
  }

  private void forWeir(Call call) {
    String script = call.parameters().required(Parameter.SQL);
    int cursor =
        clamp(call.parameters().number(Parameter.CURSOR, script.length()), script.length());
    try (Sessions.Lease lease = sessions.of(call.who())) {
      Session session =
          call.parameters()
              .find(Parameter.CONVERSATION)
              .map(lease::conversation)
              .orElseGet(lease::session);
      call.reply(session.complete(script, cursor));
    }
  }

  void forByzer(Call call) {
    Parameters given = call.parameters();
    Source script = new Source("", given.required(Parameter.SQL));
    int lines = CharMatcher.is('\n').countIn(script.content()) + 1;
    Span line = script.line(Math.max(1, clamp(given.number(Parameter.LINE, lines), lines)));
    int cursor =
        line.start()
            + clamp(given.number(Parameter.COLUMN, Integer.MAX_VALUE), line.text().length());
    try (Sessions.Lease lease = sessions.of(call.who())) {
      List<Contents.Table> tables =
          given.flag(Parameter.TABLE_META) ? lease.session().contents().tables() : List.of();
      call.reply(
          lease.session().complete(script.content(), cursor).stream()
              .limit(Math.max(0, given.number(Parameter.SIZE, USUAL_COUNT)))
              .map(word ->
                  Map.of(
                      "name",
                      word.word(),
                      "metaTable",
                      tableOf(word, tables),
                      "extra",
                      Map.of("desc", word.kind())))
              .toList());
    }
  }

  private static Map<String, Object> tableOf(Suggestion word, List<Contents.Table> tables) {
    return tables.stream()
        .filter(table -> word.kind().equals("table") && table.name().equals(word.word()))
        .findFirst()
        .map(table ->
            Map.<String, Object>of(
                "key", Map.of("table", table.name()),
                "columns",
                    table.columns().stream()
                        .map(column -> Map.of("name", column.name(), "dataType", column.type()))
                        .toList()))
        .orElse(Map.of());
  }

  private static int clamp(long value, int most) {
    return Math.clamp(value, 0, most);
  }
}
