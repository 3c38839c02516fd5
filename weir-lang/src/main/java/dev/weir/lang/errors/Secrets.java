package dev.weir.lang.errors;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Values that must not show in errors or logs. Safe to share between threads. */
public final class Secrets {
  private static final String MASK = "***";
  private static final String SECRET_NAME =
      "(?i:password|passwd|secret|authorization|(?:access|account|aes|api|encryption|private)[._-]?key|(?:access|auth|api|security|session)[._-]?token|azure\\.sas\\.)";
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

  /** A password before a URL's host: after a colon or, for Oracle, a slash. */
  private static final Pattern BEFORE_HOST =
      Pattern.compile(
          "(://[^\\s/:@\"'`]{0,200}:|:(?:thin|oci):[^\\s/@\"'`]{1,200}/)"
              + "((?!\\$\\{)[^\\s/?;\"'`]{1,500})(?=@)");

  private static final Pattern URL_PARAMETER =
      Pattern.compile(
          "([?&;:][\\w.]{0,40}?(?:(?i:pwd)|"
              + SECRET_NAME
              + ")\\d?=)(\\{[^}]*}|(?!\\$\\{)[^\\s&;\"'`\\\\]+)");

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
    } else if (value.startsWith("jdbc:")) {
      Stream.of(BEFORE_HOST, URL_PARAMETER)
          .flatMap(place -> place.matcher(value).results())
          .forEach(secret -> add(secret.group(2)));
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
    for (Pattern place : List.of(BEFORE_HOST, URL_PARAMETER)) {
      masked = place.matcher(masked).replaceAll("$1" + MASK);
    }
    return masked;
  }
}
