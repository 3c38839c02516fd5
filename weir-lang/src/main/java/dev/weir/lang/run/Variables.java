package dev.weir.lang.run;

import dev.weir.lang.template.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The variables that one script sees: its own, then its session's, then the application's. */
public final class Variables {
  /** One object, since a change of value is told by identity. */
  private static final Text UNSEEN = Text.unknown();

  private final Map<String, Text> request = new HashMap<>();
  private final Map<String, Text> firstValues = new HashMap<>();
  private final VariableStore session;
  private final VariableStore application;
  private boolean anyNameMayExist;

  public Variables(VariableStore session, VariableStore application) {
    this.session = session;
    this.application = application;
  }

  /** Returns a copy whose changes reach no other script. */
  public Variables scratchCopy() {
    return copyOver(session.copy(), application.copy());
  }

  /** Returns a copy that shares the wider scopes. */
  Variables nested() {
    return copyOver(session, application);
  }

  /** Returns the variables that a further script starts with, where it continues this one. */
  public Variables continued() {
    Variables copy = nested();
    copy.firstValues.clear();
    // A statement that failed left its variable unknown, which only a check can work with.
    copy.request.values().removeIf(value -> !value.isKnown());
    return copy;
  }

  /** Returns the wider scopes alone. */
  Variables ofSession() {
    Variables wider = new Variables(session, application);
    wider.anyNameMayExist = anyNameMayExist;
    return wider;
  }

  private Variables copyOver(VariableStore otherSession, VariableStore otherApplication) {
    Variables copy = new Variables(otherSession, otherApplication);
    copy.request.putAll(request);
    copy.firstValues.putAll(firstValues);
    copy.anyNameMayExist = anyNameMayExist;
    return copy;
  }

  public void set(String name, Text value, Scope scope) {
    // A script keeps the value it set, whatever the scripts beside it do.
    request.put(name, value);
    firstValues.putIfAbsent(name, value);
    if (scope == Scope.SESSION) {
      session.values().put(name, value);
    } else if (scope == Scope.APPLICATION) {
      session.values().remove(name);
      application.values().put(name, value);
    }
  }

  boolean remove(String name, Scope scope) {
    Text removed = (scope == Scope.APPLICATION ? application : session).values().remove(name);
    request.remove(name, removed);
    firstValues.remove(name, removed);
    return removed != null;
  }

  /** Notes that a check met a variable whose very name it cannot know. */
  void admitAnyName() {
    anyNameMayExist = true;
  }

  /** Notes that a check passed over statements, which may have set anything. */
  void doubtAll() {
    names().toList().forEach(name -> request.put(name, Text.unknown()));
    admitAnyName();
  }

  /** Makes unknown whatever a copy, in which a branch was walked, holds otherwise. */
  void doubtChangesIn(Variables branch) {
    Variables wider = ofSession();
    Variables widerInBranch = branch.ofSession();
    branch.request.forEach((name, value) -> {
      if (!value.equals(request.get(name))) {
        boolean outlives = !widerInBranch.find(name).equals(wider.find(name));
        set(name, Text.unknown(), outlives ? Scope.SESSION : Scope.REQUEST);
      }
    });
    anyNameMayExist |= branch.anyNameMayExist;
  }

  Optional<Text> find(String name) {
    return narrowestFirst()
        .map(scope -> scope.get(name))
        .filter(Objects::nonNull)
        .findFirst()
        .or(() -> anyNameMayExist ? Optional.of(UNSEEN) : Optional.empty());
  }

  /** Returns the first value that this script gave the name, or else its present value. */
  Optional<Text> findFirst(String name) {
    return Optional.ofNullable(firstValues.get(name)).or(() -> find(name));
  }

  public Stream<String> names() {
    return narrowestFirst().flatMap(scope -> scope.keySet().stream());
  }

  private Stream<Map<String, Text>> narrowestFirst() {
    return Stream.of(request, session.values(), application.values());
  }
}
