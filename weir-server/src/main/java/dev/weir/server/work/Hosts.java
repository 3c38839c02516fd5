package dev.weir.server.work;

import dev.weir.engine.core.Host;
import dev.weir.engine.core.Job;
import dev.weir.engine.core.RunningStream;
import dev.weir.server.access.Identity;
import dev.weir.server.access.Refusal;
import dev.weir.server.access.Users;
import dev.weir.server.config.Limits;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the server offers to the scripts that it runs. */
public final class Hosts {
  private final Sessions sessions;
  private final JobQueue queue;
  private final UserLogs logs;
  private final Users users;
  private final Kept kept;
  private final Supplier<List<List<String>>> endpoints;
  private final Limits limits;

  public Hosts(
      Sessions sessions,
      JobQueue queue,
      UserLogs logs,
      Users users,
      Kept kept,
      Supplier<List<List<String>>> endpoints,
      Limits limits) {
    this.sessions = sessions;
    this.queue = queue;
    this.logs = logs;
    this.users = users;
    this.kept = kept;
    this.endpoints = endpoints;
    this.limits = limits;
  }

  /** The administrator sees what every user runs, and each user only their own. */
  public static Predicate<String> visibleTo(Identity who) {
    return owner -> who.isAdministrator() || owner.equals(who.owner());
  }

  /** Stops scripts and streams. Names are the owner's own, so only an id reaches another's. */
  public boolean kill(Identity who, String nameOrId) throws IOException {
    Predicate<Job> isMeant =
        job ->
            job.id().equals(nameOrId)
                || (job.name().equals(nameOrId) && job.owner().equals(who.owner()));
    List<ScriptJob> scripts =
        queue.jobs(visibleTo(who)).stream()
            .filter(script -> isMeant.test(script.asAccepted()))
            .toList();
    scripts.forEach(script -> script.stop("was cancelled"));
    List<RunningStream> streams =
        sessions.streams(visibleTo(who)).stream()
            .filter(stream -> isMeant.test(stream.job()))
            .toList();
    for (RunningStream stream : streams) {
      // A crash while it ends its batch must not bring it back.
      kept.forgetStream(stream.job().id());
      stream.stop();
    }
    boolean wasWaiting = kept.giveUp(isMeant.and(job -> visibleTo(who).test(job.owner())));
    return wasWaiting || !scripts.isEmpty() || !streams.isEmpty();
  }

  /** Stops all that an owner runs, and drops their sessions. */
  public void logOut(String owner) {
    queue
        .jobs(owner::equals)
        .forEach(script -> script.stop("was cancelled, since its owner logged out"));
    kept.giveUp(job -> job.owner().equals(owner));
    sessions.logOut(owner);
  }

  /** Returns the host of statements that no call has sent. */
  public Host of(Identity who) {
    return new OfUser(who);
  }

  Host of(Submission script, ScriptJob job) {
    return new OfUser(script.who()) {
      @Override
      public Optional<Job> job() {
        return Optional.of(job.asAccepted());
      }

      @Override
      public Optional<String> homeOf(String owner) {
        return Optional.ofNullable(script.homes().get(owner)).or(() -> super.homeOf(owner));
      }

      @Override
      public Optional<String> client(String parameter) {
        return Optional.ofNullable(script.client().get(parameter));
      }

      @Override
      public boolean allowsIncludes() {
        return script.allowsIncludes();
      }
    };
  }

  private class OfUser implements Host {
    private final Identity who;

    OfUser(Identity who) {
      this.who = who;
    }

    @Override
    public List<Job> scripts() {
      return queue.jobs(who.owner()::equals).stream().map(ScriptJob::describe).toList();
    }

    @Override
    public List<RunningStream> streams() {
      return sessions.streams(who.owner()::equals);
    }

    @Override
    public void admitStream() {
      if (streams().size() >= limits.streamsPerUser()) {
        throw Refusal.tooMany(
            "'%s' runs %d streams, which is the limit"
                .formatted(who.owner(), limits.streamsPerUser()));
      }
    }

    @Override
    public boolean kill(String nameOrId) throws IOException {
      return Hosts.this.kill(who, nameOrId);
    }

    @Override
    public LogPage log(long offset) {
      return logs.read(who.owner(), offset);
    }

    @Override
    public List<List<String>> endpoints() {
      return endpoints.get();
    }

    @Override
    public Optional<String> homeOf(String owner) {
      return users.homeOf(owner);
    }

    @Override
    public Optional<Keeper> keeper() {
      return Optional.of(kept);
    }
  }
}
