package dev.weir.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Spec;

/** {@code weir completion}. */
@CommandLine.Command(
    name = "completion",
    description = "Prints the script with which bash and zsh complete this command.")
final class CompletionCommand implements Runnable {
  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandLine.Model.CommandSpec command;

  @Override
  public void run() {
    CommandLine weir = command.root().commandLine();
    weir.getOut().println(AutoComplete.bash(weir.getCommandName(), weir));
  }
}
