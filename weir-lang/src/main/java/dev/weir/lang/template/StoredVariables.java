package dev.weir.lang.template;

import static java.util.stream.Collectors.toMap;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.text.Source;
import dev.weir.lang.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Variables as plain data that can be written to disk, and that read back with the same meaning as
 * SQL, as code and as a macro.
 *
 * @param names each variable's index among the values
 * @param values a value's macro refers only to those before it
 */
public record StoredVariables(Map<String, Integer> names, List<Value> values) {
  /** One {@link Text}. */
  public record Value(
      List<Part> template,
      List<Part> code,
      @Nullable String macro,
      Map<String, Integer> bound,
      @Nullable String literal) {}

  /** One {@link Piece}. Only a broken one has a fault. */
  public record Part(Kind kind, String text, @Nullable String fault) {}

  /** The kinds of {@link Piece} that a run can make. */
  public enum Kind {
    WRITTEN,
    DATA,
    REFERENCE,
    BROKEN,
    HIDDEN
  }

  public static StoredVariables of(Map<String, Text> variables) {
    List<Value> values = new ArrayList<>();
    return new StoredVariables(store(variables, values, new HashMap<>()), values);
  }

  private static Map<String, Integer> store(
      Map<String, Text> variables, List<Value> values, Map<Text, Integer> stored) {
    Map<String, Integer> indexes = new TreeMap<>();
    variables.forEach((name, text) -> {
      if (!stored.containsKey(text)) {
        Optional<Text.Definition> macro = text.asMacro();
        Map<String, Integer> bound =
            store(macro.map(Text.Definition::bound).orElse(Map.of()), values, stored);
        stored.put(text, values.size());
        values.add(
            new Value(
                text.asTemplate().stream().map(StoredVariables::partOf).toList(),
                text.asCode().stream().map(StoredVariables::partOf).toList(),
                macro.map(definition -> definition.written().text()).orElse(null),
                bound,
                text.asLiteral().orElse(null)));
      }
      indexes.put(name, stored.get(text));
    });
    return indexes;
  }

  static Part partOf(Piece piece) {
    return switch (piece) {
      case Piece.Written written -> new Part(Kind.WRITTEN, written.span().text(), null);
      case Piece.Data data -> new Part(Kind.DATA, data.text(), null);
      case Piece.Unresolved unresolved ->
          new Part(Kind.REFERENCE, unresolved.reference().span().text(), null);
      case Piece.Broken broken ->
          new Part(Kind.BROKEN, broken.span().text(), broken.cause().message());
      case Piece.Hidden(String variable) -> new Part(Kind.HIDDEN, variable, null);
      case Piece.Unknown() -> throw new IllegalArgumentException("only a check has unknown values");
    };
  }

  public Map<String, Text> read() {
    List<Text> texts = new ArrayList<>();
    for (Value value : values) {
      Map<String, Text> bound = lookUp(value.bound, texts);
      texts.add(
          new Text(
              value.template.stream().map(StoredVariables::pieceOf).toList(),
              value.code.stream().map(StoredVariables::pieceOf).toList(),
              Optional.ofNullable(value.macro).map(text -> new Text.Definition(span(text), bound)),
              Optional.ofNullable(value.literal)));
    }
    return lookUp(names, texts);
  }

  private static Map<String, Text> lookUp(Map<String, Integer> indexes, List<Text> texts) {
    return indexes.entrySet().stream()
        .collect(toMap(Map.Entry::getKey, entry -> texts.get(entry.getValue())));
  }

  private static Piece pieceOf(Part part) {
    Span span = span(part.text);
    return switch (part.kind) {
      case WRITTEN -> new Piece.Written(span);
      case DATA -> new Piece.Data(part.text);
      case HIDDEN -> new Piece.Hidden(part.text);
      case BROKEN ->
          new Piece.Broken(span, new Diagnostic(span.position(), String.valueOf(part.fault)));
      case REFERENCE ->
          TemplateParser.parse(span).stream()
              .filter(Node.Insert.class::isInstance)
              .<Piece>map(node -> new Piece.Unresolved(((Node.Insert) node).reference()))
              .findFirst()
              .orElseGet(() -> new Piece.Written(span));
    };
  }

  private static Span span(String text) {
    return new Source("a stored variable", text).whole();
  }
}
