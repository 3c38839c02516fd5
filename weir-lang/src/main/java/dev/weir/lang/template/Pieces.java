package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Collects pieces, and stops a text that grows without bound. */
final class Pieces {
  static final int MOST_CHARACTERS = 100_000_000;
  private static final int MOST_PIECES = 2_000_000;

  private final List<Piece> pieces = new ArrayList<>();
  private final Position position;
  private long characters;

  Pieces(Position position) {
    this.position = position;
  }

  static ScriptException tooLong(Position position) {
    return new ScriptException(
        position,
        String.format(
            Locale.ROOT,
            "this text grows past the limit of %,d characters or %,d pieces",
            MOST_CHARACTERS,
            MOST_PIECES));
  }

  void add(Piece piece) {
    if (piece instanceof Piece.Written written) {
      characters += written.span().end() - written.span().start();
    } else if (piece instanceof Piece.Data data) {
      characters += data.text().length();
    }
    if (characters > MOST_CHARACTERS || pieces.size() == MOST_PIECES) {
      throw tooLong(position);
    }
    pieces.add(piece);
  }

  void addAll(List<Piece> more) {
    more.forEach(this::add);
  }

  List<Piece> toList() {
    return List.copyOf(pieces);
  }
}
