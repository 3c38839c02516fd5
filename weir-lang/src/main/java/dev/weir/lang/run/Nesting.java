package dev.weir.lang.run;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.syntax.Script;
import dev.weir.lang.text.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** The includes and macros that are open, and the limits that stop one that runs away. */
final class Nesting {
  private static final int DEEPEST = 50;
  private static final int MOST_EXPANSIONS = 10_000;
  private static final int MOST_STATEMENTS = 100_000;
  private static final int MOST_CHARACTERS = 100_000_000;

  /**
   * One include or macro whose statements are being walked.
   *
   * @param openDoubts how many unknown conditions its own statement lies under
   */
  record Level(String identity, String name, int openDoubts) {}

  private final Deque<Level> open = new ArrayDeque<>();
  private long expansions;
  private long statements;
  private long characters;
  private boolean ranAway;

  /** Tells a check, which goes on after a mistake, to expand nothing more. */
  boolean ranAway() {
    return ranAway;
  }

  /** Tells whether a macro calls itself under an unknown condition, which may well end that. */
  boolean recursInDoubt(Level call) {
    return open.stream()
        .anyMatch(
            level -> level.identity.equals(call.identity) && level.openDoubts < call.openDoubts);
  }

  void refuseCycle(Level include, Position place) {
    List<String> cycle = new ArrayList<>(List.of(include.name));
    for (Level level : open) {
      cycle.add(0, level.name);
      if (level.identity.equals(include.identity)) {
        ranAway = true;
        throw new ScriptException(place, "the includes form a cycle: " + String.join(" > ", cycle));
      }
    }
  }

  void count(Script script, Position place) {
    expansions++;
    statements += script.allStatements().count();
    characters += script.source().content().length();
    refuseAbove(open.size() + 1L, DEEPEST, "levels of nesting", place);
    refuseAbove(expansions, MOST_EXPANSIONS, "expansions", place);
    refuseAbove(statements, MOST_STATEMENTS, "statements", place);
    refuseAbove(characters, MOST_CHARACTERS, "characters", place);
  }

  private void refuseAbove(long count, int limit, String unit, Position place) {
    if (count > limit) {
      ranAway = true;
      throw new ScriptException(
          place,
          String.format(
              Locale.ROOT, "macros and includes go past the limit of %,d %s", limit, unit));
    }
  }

  void within(Level level, Runnable walk) {
    open.push(level);
    try {
      walk.run();
    } finally {
      open.pop();
    }
  }
}
