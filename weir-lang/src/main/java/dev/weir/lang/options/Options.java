package dev.weir.lang.options;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The options of one statement, rendered and checked. One whose value is not known yet is left out.
 */
public final class Options {
  private static final int MOST_CHOICES_LISTED = 10;

  private final Map<String, Rendered> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final Set<String> unknown = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private Options() {}

  /** Reports every unknown option and bad value together. Of two with one name, the last wins. */
  public static Options bind(List<Statement.Option> given, OptionSet accepted, Renderer renderer) {
    Options options = new Options();
    List<Diagnostic> mistakes = new ArrayList<>();
    for (Statement.Option option : given) {
      try {
        options.bind(option, accepted, renderer);
      } catch (ScriptException mistake) {
        mistakes.addAll(mistake.diagnostics());
      }
    }
    if (!mistakes.isEmpty()) {
      throw new ScriptException(mistakes, null);
    }
    return options;
  }

  private void bind(Statement.Option given, OptionSet accepted, Renderer renderer) {
    Rendered key = renderer.text(given.key());
    Optional<Option<?>> declared = accepted.find(key.text());
    if (key.isKnown() && declared.isEmpty() && !accepted.handsOn(key.text())) {
      List<String> names = accepted.names();
      throw new ScriptException(
          key.position(),
          names.size() <= MOST_CHOICES_LISTED
              ? Suggestions.unknownChoice("option", key.text(), names)
              : Suggestions.unknown("option", key.text(), names));
    }
    Rendered value =
        declared.filter(Option::isCode).isPresent()
            ? renderer.code(given.value())
            : renderer.text(given.value());
    if (key.isKnown() && value.isKnown()) {
      values.put(key.text(), value);
      declared.ifPresent(this::find);
    } else {
      unknown.add(key.isKnown() ? key.text() : "");
    }
  }

  /** Returns the names of those that were left out; an empty one if the very name is not known. */
  public Set<String> unknown() {
    return Collections.unmodifiableSet(unknown);
  }

  /** Returns these options, with those of a connection that are accepted here and not given. */
  public Options over(Options inherited, OptionSet accepted) {
    Options all = new Options();
    inherited.values.forEach((name, value) -> {
      if (accepted.find(name).isPresent() || accepted.handsOn(name)) {
        all.values.put(name, value);
      }
    });
    all.values.putAll(values);
    all.unknown.addAll(inherited.unknown);
    all.unknown.addAll(unknown);
    accepted.declared().forEach(all::find);
    return all;
  }

  public <T> Optional<T> find(Option<T> option) {
    return Optional.ofNullable(values.get(option.name())).map(option.parser());
  }

  public Options without(Option<?> option) {
    Options rest = new Options();
    rest.values.putAll(values);
    rest.values.remove(option.name());
    return rest;
  }

  /** Returns a copy of every option as text, to hand on to a library. */
  public Map<String, String> asText() {
    Map<String, String> text = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    values.forEach((name, value) -> text.put(name, value.text()));
    return text;
  }

  /**
   * Checks options that were handed on unread, but for those with a prefix, against their taker's.
   */
  public void requireIn(OptionSet accepted, String otherPrefix) {
    values.forEach((name, value) -> {
      accepted.find(name).ifPresent(this::find);
      if (accepted.find(name).isEmpty()
          && !accepted.handsOn(name)
          && !name.startsWith(otherPrefix)) {
        throw new ScriptException(
            value.position(), Suggestions.unknown("option", name, accepted.names()));
      }
    });
  }
}
