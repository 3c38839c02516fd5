package dev.weir.lang.template;

import static java.util.stream.Collectors.joining;

import dev.weir.lang.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A variable's value: pieces of text and references, each with its origin. A {@code set} cannot
 * know whether its value is SQL, source code or a macro, so each reading is kept until it is used.
 */
public final class Text {
  /** A value as its {@code set} wrote it, with the variables that it mentions as they were then. */
  record Definition(Span written, Map<String, Text> bound) {}

  private final List<Piece> asTemplate;
  private final List<Piece> asCode;
  private final Optional<Definition> asMacro;
  private final Optional<String> asLiteral;

  Text(
      List<Piece> asTemplate,
      List<Piece> asCode,
      Optional<Definition> asMacro,
      Optional<String> asLiteral) {
    this.asTemplate = asTemplate;
    this.asCode = asCode;
    this.asMacro = asMacro;
    this.asLiteral = asLiteral;
  }

  Text(List<Piece> asTemplate, List<Piece> asCode, Definition asMacro) {
    this(asTemplate, asCode, Optional.of(asMacro), Optional.empty());
  }

  static Text of(List<Piece> pieces) {
    return new Text(pieces, pieces, Optional.empty(), Optional.empty());
  }

  /** Returns a value from outside the script. It is never scanned for references. */
  public static Text ofData(String value) {
    return of(List.of(new Piece.Data(value)));
  }

  /** Returns a query's value, which conditions read with its type, from a SQL literal. */
  public static Text ofTyped(String value, String literal) {
    List<Piece> pieces = List.of(new Piece.Data(value));
    return new Text(pieces, pieces, Optional.empty(), Optional.of(literal));
  }

  /** Returns a value that only running the script can tell. */
  public static Text unknown() {
    return of(List.of(new Piece.Unknown()));
  }

  /** Returns this value marked so that no query can show it, or any text made from it. */
  public Text hiddenFromQueries(String variable) {
    List<Piece> marked = new ArrayList<>(asTemplate);
    marked.add(new Piece.Hidden(variable));
    return new Text(List.copyOf(marked), asCode, Optional.empty(), Optional.empty());
  }

  /** Returns the value for a list of variables, with what it leaves open as it was written. */
  public String preview() {
    return asTemplate.stream()
        .filter(piece -> !(piece instanceof Piece.Hidden))
        .map(piece -> StoredVariables.partOf(piece).text())
        .collect(joining());
  }

  public boolean isKnown() {
    return asTemplate.stream().noneMatch(Piece.Unknown.class::isInstance);
  }

  public boolean isHidden() {
    return asTemplate.stream().anyMatch(Piece.Hidden.class::isInstance);
  }

  List<Piece> asTemplate() {
    return asTemplate;
  }

  List<Piece> asCode() {
    return asCode;
  }

  Optional<Definition> asMacro() {
    return asMacro;
  }

  Optional<String> asLiteral() {
    return asLiteral;
  }
}
