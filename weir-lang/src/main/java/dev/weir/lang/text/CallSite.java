package dev.weir.lang.text;

/**
 * How a script came to a text that is not its own: an include, or the call of a macro.
 *
 * @param how the words before the place in a message, such as "included from"
 */
public record CallSite(String how, Position place) {
  @Override
  public String toString() {
    return how + " " + place;
  }
}
