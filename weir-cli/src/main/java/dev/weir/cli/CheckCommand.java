package dev.weir.cli;

import dev.weir.engine.Engine;
import dev.weir.engine.Request;
import dev.weir.engine.Session;
import picocli.CommandLine;

/** {@code weir check}. */
@CommandLine.Command(
    name = "check",
    description = "Checks a script's syntax, variables and options. Runs nothing.",
    sortOptions = false)
final class CheckCommand extends ScriptCommand {
  CheckCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  Engine.Config engineConfig() {
    return Engine.Config.local().withSettings(settings);
  }

  @Override
  void perform(Session session, Request request) {
    session.check(request);
  }
}
