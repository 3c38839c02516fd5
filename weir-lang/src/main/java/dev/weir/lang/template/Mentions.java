package dev.weir.lang.template;

import static java.util.stream.Collectors.toSet;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the variables that a text may refer to, without parsing or running its template. */
public final class Mentions {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$!?\\{?(([\\p{L}_][\\p{L}\\p{N}_]*)[\\p{L}\\p{N}_-]*)");

  private Mentions() {}

  /** A hyphen may belong to a name or follow it, so both readings are listed. */
  public static Set<String> in(String text) {
    return REFERENCE
        .matcher(text)
        .results()
        .flatMap(reference -> Stream.of(reference.group(1), reference.group(2)))
        .collect(toSet());
  }
}
