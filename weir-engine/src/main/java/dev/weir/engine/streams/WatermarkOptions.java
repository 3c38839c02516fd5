package dev.weir.engine.streams;

import com.google.common.base.Preconditions;
import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;

/** The options with which a {@code load} gives its stream a watermark. */
public final class WatermarkOptions {
  public static final Option<Rendered> COLUMN =
      Option.text("eventTimeCol", "The column of the event time, which the watermark follows.");
  public static final Option<String> DELAY =
      Option.parsed(
          "delayThreshold",
          "How far the watermark trails the newest time.",
          "a time with its unit, such as \"10 seconds\"",
          text -> {
            Preconditions.checkArgument(text.chars().anyMatch(Character::isLetter));
            return text;
          });

  private WatermarkOptions() {}

  /** Returns the load with its watermark, if it asks for one. */
  public static Step mark(Step load, Invocation invocation) {
    if (invocation.options().find(COLUMN).isEmpty() && invocation.options().find(DELAY).isEmpty()) {
      return load;
    }
    String column = invocation.required(COLUMN).text();
    String delay = invocation.required(DELAY);
    return load.changing(table -> table.withWatermark(column, delay));
  }
}
