package dev.weir.lang.run;

import dev.weir.lang.syntax.Statement;
import dev.weir.lang.template.Renderer;
import dev.weir.lang.template.Text;
import dev.weir.lang.text.Rendered;
import java.time.ZoneId;
import java.util.Optional;

/** What an {@link Interpreter} walks a script against: something that runs it, or checks it. */
public interface Backend {
  /**
   * Takes one statement's turn. It may time the work, or note a failure and let the script go on.
   */
  void step(Statement statement, Runnable work);

  /** Carries out any statement but {@code set}. */
  void execute(Statement statement, Renderer renderer);

  /** Computes a variable, or returns empty if this backend cannot know its value. */
  Optional<String> compute(Computation computation);

  void configure(Rendered key, Rendered value);

  /** Returns the value of an engine setting, or empty if there is none of this name. */
  Optional<Text> setting(String key);

  ZoneId timeZone();
}
