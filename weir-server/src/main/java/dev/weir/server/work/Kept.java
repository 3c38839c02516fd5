package dev.weir.server.work;

import dev.weir.engine.core.Host;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.Recipe;
import dev.weir.engine.core.RunningStream;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.run.VariableStore;
import dev.weir.lang.template.StoredVariables;
import dev.weir.lang.template.Text;
import dev.weir.server.access.Identity;
import dev.weir.server.state.StateFolder;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The variables, functions and streams that outlast the server, and their way back after a restart.
 */
public final class Kept implements Host.Keeper {
  /** One that has yet to come back, and why it did not the last time. */
  private record Awaited(
      String what, Job job, Recipe recipe, Runnable forget, String lastFailure) {}

  private final StateFolder state;
  private final Sessions sessions;
  private final UserLogs logs;

  /** By the kind and the key on its shelf, in the order in which they are tried. */
  private final Map<String, Awaited> awaited = Collections.synchronizedMap(new LinkedHashMap<>());

  private final Map<String, RunningStream> latestRuns = new ConcurrentHashMap<>();
  private volatile boolean isClosing;

  public Kept(StateFolder state, Sessions sessions, UserLogs logs) {
    this.state = state;
    this.sessions = sessions;
    this.logs = logs;
  }

  /**
   * Reads what the last server left. Variables are back at once, and the rest with {@link
   * #restore}.
   */
  public void load(VariableStore variables) throws IOException {
    state.variables().all().values().forEach(stored -> variables.putAll(stored.read()));
    state
        .functions()
        .all()
        .forEach(
            (name, recipe) -> await("function", name, name, recipe, () -> forgetFunction(name)));
    state
        .streams()
        .all()
        .forEach((id, stream) ->
            await("stream", id, stream.name(), stream.recipe(), () -> forgetStream(id)));
  }

  private void await(String kind, String key, String name, Recipe recipe, Runnable forget) {
    Job job = Job.starting(recipe.owner(), kind, name, "", key);
    awaited.put(
        kind + " " + key,
        new Awaited(
            "the %s '%s' of %s".formatted(kind, name, recipe.owner()),
            job,
            state.here(recipe),
            forget,
            ""));
  }

  /** Tries those that are not back yet. What they need, such as a broker, may come up later. */
  public void restore(Function<Identity, Host> hosts) {
    for (String key : awaited.keySet().toArray(String[]::new)) {
      Awaited next = awaited.get(key);
      if (next != null && !isClosing) {
        attempt(next, hosts)
            .filter(failure -> !failure.equals(next.lastFailure))
            .ifPresent(failure -> report(key, next, failure));
      }
    }
  }

  /**
   * Each has a session of its own, since their scripts may have used one name for different things.
   */
  private Optional<String> attempt(Awaited next, Function<Identity, Host> hosts) {
    Recipe recipe = next.recipe;
    Identity who =
        new Identity(
            recipe.owner(),
            recipe.owner(),
            Optional.of(recipe.home()).filter(home -> !home.isEmpty()));
    Secrets secrets = new Secrets();
    try (Sessions.Lease lease = sessions.freshFor(who)) {
      secrets = lease.session().secrets();
      lease
          .session()
          .follow(
              recipe,
              new LoggedProgress(logs, who.owner(), next.job.id(), lease.session()),
              hosts.apply(who));
      awaited.values().remove(next);
      return Optional.empty();
    } catch (Exception failure) { // Spark throws checked exceptions without declaring them.
      return Optional.of(Failure.of(failure, secrets).text());
    }
  }

  private void report(String key, Awaited missing, String failure) {
    awaited.replace(
        key, new Awaited(missing.what, missing.job, missing.recipe, missing.forget, failure));
    String message = missing.what + " is not back yet, and is tried again each minute\n" + failure;
    logs.add(missing.job.owner(), missing.job.id(), message);
    logs.warn(message);
  }

  /** Forgets streams that have not come back. Returns whether there were any. */
  boolean giveUp(Predicate<Job> isMeant) {
    List<Awaited> meant =
        Stream.of(awaited.values().toArray(Awaited[]::new))
            .filter(each -> each.job.type().equals("stream") && isMeant.test(each.job))
            .toList();
    meant.forEach(each -> each.forget.run());
    return !meant.isEmpty();
  }

  @Override
  public void keepVariable(String name, Text value) {
    state.variables().put(name, StoredVariables.of(Map.of(name, value)));
  }

  @Override
  public void forgetVariable(String name) {
    state.variables().remove(name);
  }

  @Override
  public void keepFunction(String name, Recipe recipe) {
    String key = name.toLowerCase(Locale.ROOT);
    awaited.remove("function " + key);
    state.functions().put(key, state.portable(recipe));
  }

  @Override
  public boolean forgetFunction(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    awaited.remove("function " + key);
    return state.functions().remove(key);
  }

  @Override
  public synchronized void keepStream(RunningStream stream, Recipe recipe) {
    String id = stream.job().id();
    awaited.remove("stream " + id);
    latestRuns.put(id, stream);
    state.streams().put(id, new StateFolder.Stream(stream.job().name(), state.portable(recipe)));
    var unused = stream.over().thenRun(() -> ended(stream));
  }

  private synchronized void ended(RunningStream stream) {
    if (latestRuns.remove(stream.job().id(), stream) && !isClosing) {
      forgetStream(stream.job().id());
    }
  }

  void forgetStream(String id) {
    awaited.remove("stream " + id);
    state.streams().remove(id);
  }

  /** The streams that stop from now on do so only because the server does. */
  public void serverIsClosing() {
    isClosing = true;
  }
}
