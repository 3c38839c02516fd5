package dev.weir.engine.commands;

import dev.weir.engine.core.Command;

/** A command with the words that describe it. */
public abstract class PlainCommand implements Command {
  private final String name;
  private final String usage;
  private final String description;

  protected PlainCommand(String name, String usage, String description) {
    this.name = name;
    this.usage = usage;
    this.description = description;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String usage() {
    return usage;
  }

  @Override
  public final String description() {
    return description;
  }
}
