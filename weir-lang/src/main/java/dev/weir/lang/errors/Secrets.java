package dev.weir.lang.errors;

import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;

/** Values that must not show in errors or logs. Safe to share between threads. */
public final class Secrets {
  private static final String MASK = "***";
  private static final String SECRET_NAME =
      "(?i:password|passwd|secret|(?:access|account|api|encryption|private)[._]?key|(?:access|auth|api|security|session)[._-]?token|azure\\.sas\\.)";
  private static final Pattern NAME = Pattern.compile(SECRET_NAME);
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "("
              + SECRET_NAME
              + "[\\w.]{0,40}`?\\s*[=\\s]\\s*(\\\\?\"|'''|\\\\?'))(?!\\$\\{|\\2).+?(?=\\2|$)",
          Pattern.MULTILINE);

  /** A JAAS login, as Kafka takes it, holds its password among other words, quoted or not. */
  private static final Pattern LOGIN_SECRET =
      Pattern.compile(SECRET_NAME + "\\s*=\\s*[\\\\\"']*([^\\\\\"'\\s;]+)");

  /** Shorter values are masked only as whole words, or no message would stay readable. */
  private static final int SHORTEST_INSIDE_WORDS = 4;

  /** Longest first, so that a secret that contains another is masked whole. */
  private final Set<String> values =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** Adds the value of a variable, option or setting whose name is like "password". */
  public void addIfNamedLikeOne(String name, String value) {
    if (isSecretName(name)) {
      add(value);
    } else if (name.toLowerCase(Locale.ROOT).endsWith("jaas.config")) {
      LOGIN_SECRET.matcher(value).results().forEach(secret -> add(secret.group(1)));
    }
  }

  public static boolean isSecretName(String name) {
    return NAME.matcher(name).find();
  }

  /** A switch is no secret, and masking it would garble every message that suggests one. */
  public void add(String value) {
    value
        .lines()
        .map(String::strip)
        .filter(line -> !line.matches("(?i)|true|false"))
        .forEach(values::add);
  }

  public String mask(String text) {
    String masked = ASSIGNMENT.matcher(text).replaceAll("$1" + MASK);
    for (String value : values) {
      masked =
          value.length() >= SHORTEST_INSIDE_WORDS
              ? masked.replace(value, MASK)
              : masked.replaceAll("(?<!\\w)" + Pattern.quote(value) + "(?!\\w)", MASK);
    }
    return masked;
  }
}
