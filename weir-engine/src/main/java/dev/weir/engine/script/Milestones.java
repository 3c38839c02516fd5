package dev.weir.engine.script;

import dev.weir.engine.core.Job;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.syntax.Statement;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Counts a script's way through the statements that do its work: those that write, and its last.
 */
final class Milestones {
  private final List<Integer> offsets;
  private long reached;
  private Job.Steps latest = Job.Steps.NONE;

  Milestones(Script script) {
    List<Statement> all = script.allStatements().toList();
    offsets =
        IntStream.range(0, all.size())
            .filter(index -> counts(all.get(index), index == all.size() - 1))
            .mapToObj(index -> all.get(index).span().start())
            .toList();
  }

  private static boolean counts(Statement statement, boolean isLast) {
    return isLast
        || statement instanceof Statement.Save
        || statement instanceof Statement.Apply
        || (statement instanceof Statement.Sql sql
            && !sql.isQuery()
            && sql.span().text().regionMatches(true, 0, "insert", 0, 6));
  }

  /** The total grows as includes and macros turn out to hold more. */
  Job.Steps start(Statement statement, boolean isLast, Secrets secrets) {
    if (counts(statement, isLast)) {
      int found =
          Collections.binarySearch(offsets, statement.span().position().outermost().offset());
      int later = offsets.size() - (found >= 0 ? found + 1 : -found - 1);
      reached++;
      latest = new Job.Steps(reached + later, reached, secrets.mask(statement.span().text()));
    }
    return latest;
  }

  Job.Steps latest() {
    return latest;
  }
}
