package dev.weir.engine.runtime.aggregate;

import dev.weir.engine.runtime.UserCode;

/** An aggregate that runs a user's code. */
public interface UserAggregation extends Aggregation {
  UserCode code();

  @Override
  default String name() {
    return code().function();
  }
}
