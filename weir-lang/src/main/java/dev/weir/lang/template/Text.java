package dev.weir.lang.template;

import java.util.ArrayList;
import java.util.List;

/**
 * A variable's value: pieces of text and references, each with its origin. A {@code set} cannot
 * know whether its value is SQL or source code, so both readings are kept until the value is used.
 */
public final class Text {
  private final List<Piece> asTemplate;
  private final List<Piece> asCode;

  Text(List<Piece> asTemplate, List<Piece> asCode) {
    this.asTemplate = asTemplate;
    this.asCode = asCode;
  }

  /** Returns a value from outside the script. It is never scanned for references. */
  public static Text ofData(String value) {
    List<Piece> pieces = List.of(new Piece.Data(value));
    return new Text(pieces, pieces);
  }

  /** Returns a value that only running the script can tell. */
  public static Text unknown() {
    List<Piece> pieces = List.of(new Piece.Unknown());
    return new Text(pieces, pieces);
  }

  /** Returns this value marked so that no query can show it, or any text made from it. */
  public Text hiddenFromQueries(String variable) {
    List<Piece> marked = new ArrayList<>(asTemplate);
    marked.add(new Piece.Hidden(variable));
    return new Text(List.copyOf(marked), asCode);
  }

  List<Piece> asTemplate() {
    return asTemplate;
  }

  List<Piece> asCode() {
    return asCode;
  }
}
