package dev.weir.lang.run;

import dev.weir.lang.template.Names;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one statement sees of its script. */
public final class Turn {
  private final ScriptNames names;
  private final Renderer renderer;
  private final boolean isLast;
  private final long lookupsBefore;
  private final Map<String, Text> used = new HashMap<>();

  Turn(ScriptNames names, boolean isLast) {
    this.names = names;
    this.renderer = new Renderer(new Noting());
    this.isLast = isLast;
    this.lookupsBefore = names.lookups();
  }

  public Renderer renderer() {
    return renderer;
  }

  /** Tells whether the statement's result is that of the whole script. */
  public boolean isLast() {
    return isLast;
  }

  public Collection<String> variableNames() {
    return names.all();
  }

  public void define(String name, Text value) {
    names.variables().set(name, value, Scope.REQUEST);
  }

  /** Removes a variable of a wider scope. Returns whether there was one. */
  public boolean remove(String name, Scope scope) {
    return names.variables().remove(name, scope);
  }

  /** Returns the variables that the statement sees, as a copy whose changes reach no script. */
  public Variables copyOfVariables() {
    return names.copyOfVariables();
  }

  /** Returns the same turn with only the variables that outlive the script. */
  public Turn ofSession() {
    return new Turn(names.ofSession(), isLast);
  }

  /** Evaluates a condition as {@code !if} does, but keeps none of the variables that it makes. */
  public Optional<Boolean> holds(Rendered condition) {
    return new Condition(names.scratchCopy()).holds(condition);
  }

  /** Describes the variables that a condition reads, to show why it does not hold. */
  public List<String> valuesIn(Rendered condition) {
    return new Condition(names).valuesIn(condition);
  }

  /** Tells whether anything about the statement has depended on a variable. */
  public boolean usedVariables() {
    return names.lookups() > lookupsBefore;
  }

  /** Evaluates an expression in the same way, and returns its value as text. */
  public Optional<String> valueOf(Rendered expression) {
    return new Condition(names.scratchCopy()).valueOf(expression);
  }

  /** Returns the variables that have been filled in so far, and those that these words name. */
  public Map<String, Text> variablesUsed(Set<String> words) {
    Map<String, Text> all = new HashMap<>(used);
    words.forEach(word -> names.variable(word).ifPresent(value -> all.putIfAbsent(word, value)));
    return all;
  }

  private final class Noting implements Names {
    @Override
    public Optional<Object> find(String name) {
      return noted(name, names.find(name));
    }

    @Override
    public Optional<Object> findDefinedLater(String name) {
      return noted(name, names.findDefinedLater(name));
    }

    private Optional<Object> noted(String name, Optional<Object> value) {
      if (value.orElse(null) instanceof Text text) {
        used.put(name, text);
      }
      return value;
    }

    @Override
    public Collection<String> all() {
      return names.all();
    }
  }
}
