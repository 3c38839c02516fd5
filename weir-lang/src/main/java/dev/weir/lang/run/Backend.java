package dev.weir.lang.run;

import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** What an {@link Interpreter} walks a script against: something that runs it, or checks it. */
public interface Backend {
  /**
   * The text that an {@code include} names.
   *
   * @param identity the same for every way to spell its place
   */
  record Included(String identity, String name, String text) {}

  /** One value of a query's row, as text and as a SQL literal of its type. */
  record Cell(String column, String text, String literal) {}

  /** Does one statement's own work. It may note a failure and let the script go on. */
  void step(Statement statement, Runnable work);

  /** Surrounds a statement of the script itself, with all that it expands to. */
  default void timed(Statement statement, Runnable work) {
    work.run();
  }

  /** Carries out a statement that is no {@code set}, branch, include or macro. */
  void execute(Statement statement, Turn turn);

  /** Tells whether a name after {@code !} is a built-in's, which no macro can take. */
  boolean isCommand(String name);

  /** Returns empty if this backend cannot know the text. */
  Optional<Included> include(Statement.Include statement, Renderer renderer);

  /** Computes a variable, or returns empty if this backend cannot know its value. */
  Optional<String> compute(Computation computation);

  /** Sees each query of a condition, even one with stand-ins for values that are not known. */
  default void checkQuery(Rendered query) {}

  /** Runs a query of a condition, or returns empty if this backend cannot know its row. */
  Optional<List<Cell>> onlyRow(Rendered query);

  /** Surrounds the walk of a branch of which nobody knows yet whether it is taken. */
  default void speculate(Statement.Branch branch, Runnable walk) {
    walk.run();
  }

  /** Hears that statements were passed over since their text is unknown. */
  default void passedOver(Statement statement) {}

  /** Hears that the latest statement has no result. */
  default void clearResult() {}

  /** Hears of a variable that is about to be set for all sessions, and may refuse it. */
  default void share(Rendered name, Text value) {}

  void configure(Rendered key, Rendered value);

  /** Returns the value of an engine setting, or empty if there is none of this name. */
  Optional<Text> setting(String key);

  ZoneId timeZone();
}
