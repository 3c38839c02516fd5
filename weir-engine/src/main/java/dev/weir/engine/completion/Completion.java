package dev.weir.engine.completion;

import com.google.common.collect.Streams;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Declaration;
import dev.weir.engine.core.Declarations;
import dev.weir.engine.core.Workspace;
import dev.weir.lang.options.Option;
import dev.weir.lang.syntax.Typed;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the words that can follow what has been typed. */
public record Completion(Catalog catalog, Workspace workspace, Collection<String> variables) {
  /** The words that start a statement. */
  public static final List<String> STATEMENTS =
      List.of(
          "connect",
          "create",
          "delete",
          "drop",
          "include",
          "insert",
          "load",
          "merge",
          "predict",
          "register",
          "run",
          "save",
          "select",
          "set",
          "train",
          "unregister",
          "update",
          "with");

  /** The commonest words inside one. */
  public static final List<String> KEYWORDS =
      List.of(
          "and",
          "as",
          "between",
          "by",
          "case",
          "distinct",
          "else",
          "end",
          "from",
          "group",
          "having",
          "in",
          "is",
          "join",
          "left",
          "like",
          "limit",
          "not",
          "null",
          "on",
          "or",
          "order",
          "over",
          "partitionBy",
          "then",
          "union",
          "using",
          "when",
          "where");

  private static final List<String> SAVE_MODES =
      List.of("append", "overwrite", "ignore", "errorIfExists");
  private static final Pattern WORD_AT_END =
      Pattern.compile("(?<![\\p{L}\\p{N}_])[\\p{L}\\p{N}_]*+\\z");

  /** Returns the part of a word that stands just before the cursor. */
  public static String partialWord(String beforeCursor) {
    return WORD_AT_END.matcher(beforeCursor).results().findFirst().orElseThrow().group();
  }

  public List<Suggestion> at(String text, int cursor) {
    String partial = partialWord(text.substring(0, cursor));
    return fitting(text.substring(0, cursor - partial.length()), text)
        .filter(each -> each.word().regionMatches(true, 0, partial, 0, partial.length()))
        .distinct()
        .toList();
  }

  private Stream<Suggestion> fitting(String before, String whole) {
    if (before.endsWith("${")) {
      return named("variable", variables.stream().sorted());
    }
    Typed typed = new Typed(before);
    List<String> words =
        typed.lastStatement().stream().map(word -> word.toLowerCase(Locale.ROOT)).toList();
    if (typed.isOpen()) {
      return Stream.empty();
    }
    if (words.isEmpty()) {
      return named("statement", STATEMENTS.stream());
    }
    if (words.get(0).equals("!")) {
      return words.size() == 1 ? declared("command", catalog.commands()) : tables();
    }
    return kindsOf(words.get(0))
        .map(kinds -> inTarget(words, kinds))
        .orElseGet(() -> inSql(words, whole));
  }

  private Optional<Declarations<?>> kindsOf(String statement) {
    return Optional.ofNullable(
        switch (statement) {
          case "load", "connect" -> catalog.sources();
          case "save" -> catalog.sinks();
          case "train", "run" -> catalog.transforms();
          case "predict" -> catalog.predictors();
          case "register", "unregister" -> catalog.functionSources();
          default -> null;
        });
  }

  /** In a statement of the form {@code ... KIND.`path` where ...}. */
  private Stream<Suggestion> inTarget(List<String> words, Declarations<?> kinds) {
    boolean takesTable = Set.of("save", "train", "run", "predict").contains(words.get(0));
    int kindAt = takesTable ? words.indexOf("as") + 1 : 1;
    if (kindAt == 0) {
      boolean takesMode = words.equals(List.of("save"));
      return Stream.concat(
          named("mode", takesMode ? SAVE_MODES.stream() : Stream.empty()), tables());
    }
    if (kindAt == words.size()) {
      return declared(takesTable && !words.get(0).equals("save") ? "operator" : "format", kinds);
    }
    if (!Set.of("where", "options", "and").contains(words.getLast())) {
      return named("keyword", Stream.of("where", "and", "as"));
    }
    return named(
        "option",
        kinds.all().stream()
            .filter(kind -> kind.name().equalsIgnoreCase(words.get(kindAt)))
            .flatMap(kind -> kind.options().declared().stream())
            .map(Option::name));
  }

  /** Columns are those of the tables that the text names, also after the cursor. */
  private Stream<Suggestion> inSql(List<String> words, String whole) {
    String previous = words.getLast();
    if (Set.of("from", "join", "table", "into").contains(previous)) {
      return tables();
    }
    if (previous.equals("as")) {
      return Stream.empty();
    }
    List<String> all = new Typed(whole).words();
    Stream<Suggestion> columns =
        named(
            "column",
            workspace.sql().temporaryTableNames().stream()
                .filter(table -> all.stream().anyMatch(table::equalsIgnoreCase))
                .flatMap(table -> Stream.of(workspace.sql().table(table).columns())));
    if (previous.equals(".")) {
      return columns;
    }
    Stream<String> functions =
        workspace.sql().functions().names().stream()
            .filter(name -> Character.isLetter(name.charAt(0)))
            .sorted();
    return Streams.concat(
        columns, named("keyword", KEYWORDS.stream()), named("function", functions));
  }

  private Stream<Suggestion> tables() {
    return named("table", workspace.sql().temporaryTableNames().stream());
  }

  private static Stream<Suggestion> declared(String kind, Declarations<?> declarations) {
    return named(kind, declarations.all().stream().map(Declaration::name));
  }

  private static Stream<Suggestion> named(String kind, Stream<String> words) {
    return words.map(word -> new Suggestion(word, kind));
  }
}
