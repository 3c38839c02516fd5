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
  static final String MASK = "***";
  private static final String SECRET_NAME =
      "(?i:password|passwd|secret|authorization|(?:access|account|aes|api|encryption|private)[._-]?key|(?:access|auth|api|security|session)[._-]?token|azure\\.sas\\.)";
  private static final Pattern NAME = Pattern.compile(SECRET_NAME);

  /** Misspelt and short forms. They hide what follows them, but make no variable a secret. */
  private static final String NEAR_NAME =
      "(?i:(?<![a-z])(?:pwd|passphrase|p(?=a?s)[as]{1,5}(?:w|o[wr])[word]{0,4})(?![a-z]))";

  static final String ANY_NAME = "(?:" + SECRET_NAME + "|" + NEAR_NAME + ")";

  /** What leads to the password in a database's own statements. */
  private static final String IN_ACCOUNT =
      "(?i:identified\\s+(?:by|(?:with|via)\\s+\\w+\\s+(?:by|as|using))\\s*"
          + "|password\\s*\\(\\s*|set\\s+password\\s+for\\s+\\S{1,200}\\s*=\\s*)";

  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "((?:"
              + ANY_NAME
              + "[\\w.]{0,40}`?\\s*[=\\s]\\s*|"
              + IN_ACCOUNT
              + ")(\\\\?\"|'''|\\\\?'))(?!\\$\\{|\\2)(.+?)(?=\\2|$)",
          Pattern.MULTILINE);

  private static final Pattern ACCOUNT_STATEMENT =
      Pattern.compile(
          "(?i)\\b(?:(?:create|alter|replace)\\s+(?:user|role)|grant|set\\s+password)\\s");

  /** Oracle takes a password without quotes. */
  private static final Pattern BARE_IN_ACCOUNT =
      Pattern.compile(
          "(?i)(\\buser\\s+\\S{1,200}\\s+identified\\s+by\\s+)(?!password\\b)\\w[\\w$#]*");

  /** A syntax error quotes what stands in the place of an option's value. */
  private static final Pattern FOUND_INSTEAD =
      Pattern.compile(
          "(option '[\\w.]{0,80}(?:" + ANY_NAME + "|pass|pw)[\\w.]{0,40}', but found )['\"`].*");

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
              + ")\\d?=)(\\{[^}]*}|(?!\\$\\{)[^\\s&;\"'`\\\\]+)"
              // What follows an & and is no parameter is the rest of a password that was not
              // encoded.
              + "(?:&[^\\s&;=\"'`\\\\]*+(?!=)){0,20}");

  /** Shorter values are masked only as whole words, or no message would stay readable. */
  private static final int SHORTEST_INSIDE_WORDS = 4;

  /** Longest first, so that a secret that contains another is masked whole. */
  private final Set<String> values =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** Returns secrets that start as these, and whose additions stay their own. */
  public Secrets copy() {
    Secrets copy = new Secrets();
    copy.values.addAll(values);
    return copy;
  }

  /** Returns those that a text holds. */
  public List<String> within(String text) {
    return values.stream().filter(text::contains).toList();
  }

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
    } else if (name.toLowerCase(Locale.ROOT).contains("statement")
        && ACCOUNT_STATEMENT.matcher(value).find()) {
      // The database's error may quote the password without the words before it.
      ASSIGNMENT.matcher(value).results().forEach(secret -> add(secret.group(3)));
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
    for (Pattern place : List.of(BEFORE_HOST, URL_PARAMETER, BARE_IN_ACCOUNT, FOUND_INSTEAD)) {
      masked = place.matcher(masked).replaceAll("$1" + MASK);
    }
    return SecretOptions.mask(masked);
  }
}
