package dev.weir.server.work;

import dev.weir.lang.run.ScriptClock;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import dev.weir.lang.text.Source;
import dev.weir.server.access.Identity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A script as a call sent it.
 *
 * @param timeoutMillis negative for none
 * @param conversation names the scripts whose variables it continues
 * @param inCopy whether it runs in a copy of the session that is then thrown away
 * @param client the call's {@code context.} parameters
 * @param homes other owners' homes, where they are not the server's
 */
public record Submission(
    Identity who,
    Source source,
    String jobName,
    String jobType,
    long timeoutMillis,
    Map<String, String> variables,
    Optional<ScriptClock> clock,
    Optional<String> conversation,
    boolean inCopy,
    boolean allowsIncludes,
    Map<String, String> client,
    Map<String, String> homes) {
  private static final int LONGEST_CONTROL_SCRIPT = 1000;

  /**
   * Tells whether it only looks at jobs or stops one, which must work however busy the server is.
   */
  boolean onlyControls() {
    if (source.content().length() > LONGEST_CONTROL_SCRIPT
        || source.content().matches("(?s).*[$#].*")) {
      return false;
    }
    List<Statement> statements = Script.parse(source).statements();
    return statements.size() == 1
        && (statements.get(0) instanceof Statement.Command command
            ? command.name().text().matches("(?i)show|kill")
            : statements.get(0) instanceof Statement.Load load
                && load.source().kind().text().equals("_mlsql_"));
  }
}
