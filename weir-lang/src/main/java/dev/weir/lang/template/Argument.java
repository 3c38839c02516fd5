package dev.weir.lang.template;

import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A macro's argument, rendered. It stays hidden from queries if a variable in it is. */
public final class Argument {
  private final Rendered text;
  private final Optional<Piece> hidden;

  Argument(Rendered text, Optional<Piece> hidden) {
    this.text = text;
    this.hidden = hidden;
  }

  public Rendered text() {
    return text;
  }

  public Text value() {
    return madeFrom(text.text(), List.of(this));
  }

  /** Returns a value that is unknown, or hidden, if any of the arguments is. */
  static Text madeFrom(String value, List<Argument> arguments) {
    boolean known = arguments.stream().allMatch(argument -> argument.text.isKnown());
    return Text.of(
        Stream.concat(
                Stream.of(known ? new Piece.Data(value) : new Piece.Unknown()),
                arguments.stream().flatMap(argument -> argument.hidden.stream()))
            .toList());
  }
}
