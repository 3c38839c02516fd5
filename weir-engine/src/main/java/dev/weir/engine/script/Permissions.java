package dev.weir.engine.script;

import dev.weir.engine.access.Access;
import dev.weir.engine.access.DeniedException;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.run.Computation;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Asks for the leave that one script needs and, for {@code weir check --access}, lists it. */
final class Permissions {
  private final SessionContext session;
  private final Secrets secrets;
  private Optional<List<Need>> needs = Optional.empty();

  Permissions(SessionContext session, Secrets secrets) {
    this.session = session;
    this.secrets = secrets;
  }

  /** Returns all that is asked for during a check, in order. */
  List<Need> listDuring(Runnable check) {
    List<Need> listed = new ArrayList<>();
    needs = Optional.of(listed);
    check.run();
    return listed.stream().distinct().toList();
  }

  /** Adds to the list of the script that holds this one. */
  void listWith(Permissions outer) {
    needs = outer.needs;
  }

  /** Tells whether anyone cares what the script's SQL reads and writes. */
  boolean examinesSql() {
    return needs.isPresent() || session.guard().restricts();
  }

  void require(List<Access> wanted, Position place) {
    wanted.forEach(access -> list(access.kind().words(), access.name(), place, true));
    try {
      session.guard().require(wanted);
    } catch (DeniedException denial) {
      throw denial.at(place);
    }
  }

  void require(Access.Kind kind, Rendered name) {
    require(List.of(new Access(kind, name.text())), name.position());
  }

  /** A query is authorized by what it reads. */
  void require(Computation computation) {
    Rendered input = computation.input();
    if (computation.kind() == Computation.Kind.SHELL
        || computation.kind() == Computation.Kind.ENVIRONMENT) {
      Access.Kind kind =
          computation.kind() == Computation.Kind.SHELL
              ? Access.Kind.RUN_SHELL
              : Access.Kind.READ_ENVIRONMENT;
      if (input.isKnown() || (kind == Access.Kind.RUN_SHELL && needs.isEmpty())) {
        require(List.of(new Access(kind, input.withStandIns("?"))), input.position());
      } else {
        noteUnknown(kind.words(), input.withStandIns("?"), input.position());
      }
    }
  }

  /** The engine's own secrets, such as the key to a store, are like its environment. */
  void requireToRead(String setting) {
    String value = session.engineSettings().get(setting);
    if (value != null && (Secrets.isSecretName(setting) || !secrets.mask(value).equals(value))) {
      session.guard().require(List.of(new Access(Access.Kind.READ_ENVIRONMENT, setting)));
    }
  }

  /** Notes something whose name only a run can tell. */
  void noteUnknown(String action, String written, Position place) {
    list(action, written, place, false);
  }

  void noteUnknown(Statement statement) {
    Position place = statement.span().position();
    if (statement instanceof Statement.Load load) {
      noteUnknown("read", load.source().kind() + ".`" + load.source().path() + "`", place);
    } else if (statement instanceof Statement.Save save) {
      noteUnknown("write", save.sink().kind() + ".`" + save.sink().path() + "`", place);
    } else {
      noteUnknown("run", statement.span().text(), place);
    }
  }

  private void list(String action, String name, Position place, boolean isKnown) {
    needs.ifPresent(
        all -> all.add(new Need(place.outermost().line(), action, secrets.mask(name), isKnown)));
  }
}
