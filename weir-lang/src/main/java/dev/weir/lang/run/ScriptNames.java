package dev.weir.lang.run;

import static java.util.stream.Collectors.toMap;

import dev.weir.lang.template.Names;
import dev.weir.lang.template.Text;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;

/** Everything that a reference can name: variables, then built-ins, and Spark's settings. */
final class ScriptNames implements Names {
  /**
   * A value that hides a variable, as a macro's argument does, until the variable is set again.
   *
   * @param hidden the variable's value when it was hidden
   */
  private record Binding(Text value, Optional<Text> hidden) {}

  private final Environment environment;
  private final Backend backend;
  private final Map<String, Binding> bindings;
  private final Map<String, Supplier<Object>> builtIns;
  private long lookups;

  ScriptNames(Environment environment, Backend backend) {
    this(environment, backend, Map.of());
  }

  private ScriptNames(Environment environment, Backend backend, Map<String, Binding> bindings) {
    this.environment = environment;
    this.backend = backend;
    this.bindings = bindings;
    this.builtIns =
        Map.of(
            "date", this::date,
            "today", () -> day(0),
            "yesterday", () -> day(-1),
            "tomorrow", () -> day(1),
            "theDayBeforeYesterday", () -> day(-2),
            "HOME", environment::home,
            "OWNER", environment::owner);
  }

  @Override
  public Optional<Object> find(String name) {
    return find(name, variable(name));
  }

  @Override
  public Optional<Object> findDefinedLater(String name) {
    return find(name, bound(name).or(() -> variables().findFirst(name)));
  }

  private Optional<Object> find(String name, Optional<Text> variable) {
    lookups++;
    // Setting a conf leaves an empty variable of its name, so the setting comes first.
    Optional<Object> setting =
        name.contains(".") ? backend.setting(name).map(Object.class::cast) : Optional.empty();
    return setting
        .or(() -> variable)
        .or(() -> Optional.ofNullable(builtIns.get(name)).map(Supplier::get));
  }

  @Override
  public Collection<String> all() {
    return Stream.of(variables().names(), bindings.keySet().stream(), builtIns.keySet().stream())
        .flatMap(names -> names)
        .toList();
  }

  Optional<Text> variable(String name) {
    return bound(name).or(() -> variables().find(name));
  }

  private Optional<Text> bound(String name) {
    return Optional.ofNullable(bindings.get(name))
        .filter(binding -> binding.hidden.equals(variables().find(name)))
        .map(Binding::value);
  }

  boolean isBuiltIn(String name) {
    return builtIns.containsKey(name);
  }

  long lookups() {
    return lookups;
  }

  Environment environment() {
    return environment;
  }

  Variables variables() {
    return environment.variables();
  }

  Backend backend() {
    return backend;
  }

  ScriptNames binding(Map<String, Text> values) {
    Map<String, Binding> all = new HashMap<>(bindings);
    values.forEach((name, value) -> all.put(name, new Binding(value, variables().find(name))));
    return new ScriptNames(environment, backend, all);
  }

  /** Returns the same with the values of these variables unknown. */
  ScriptNames doubting(Set<String> names) {
    return binding(
        names.stream()
            .filter(name -> variable(name).isPresent())
            .collect(toMap(name -> name, name -> Text.unknown())));
  }

  /** A macro does not see the arguments of the one that calls it. */
  ScriptNames outsideMacros() {
    return new ScriptNames(environment, backend);
  }

  ScriptNames scratchCopy() {
    return new ScriptNames(environment.scratchCopy(), backend, bindings);
  }

  /** Returns the same for statements whose variables end with them, unless their scope is wider. */
  ScriptNames withOwnVariables() {
    return new ScriptNames(environment.with(variables().nested()), backend, bindings);
  }

  ScriptNames ofSession() {
    lookups++;
    return new ScriptNames(environment.with(variables().ofSession()), backend);
  }

  Variables copyOfVariables() {
    Variables copy = variables().scratchCopy();
    for (String name : bindings.keySet()) {
      bound(name).ifPresent(value -> copy.set(name, value, Scope.REQUEST));
    }
    return copy;
  }

  private DateTime date() {
    ZoneId zone = backend.timeZone();
    return new DateTime(
        environment.clock().now(zone).toEpochMilli(),
        DateTimeZone.forTimeZone(TimeZone.getTimeZone(zone.normalized())));
  }

  private String day(int daysAhead) {
    return date().toLocalDate().plusDays(daysAhead).toString();
  }
}
