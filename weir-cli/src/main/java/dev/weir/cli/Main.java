package dev.weir.cli;

import dev.weir.engine.core.Version;
import java.io.PrintWriter;
import picocli.CommandLine;

/** The {@code weir} command. */
@CommandLine.Command(
    name = "weir",
    description = "Runs SQL pipeline scripts in the Byzer language on Apache Spark.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.VersionLine.class,
    scope = CommandLine.ScopeType.INHERIT)
public final class Main {
  static final int SCRIPT_FAILED = 1;

  private Main() {}

  /** Answers {@code --version}. */
  static final class VersionLine implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"weir " + Version.current()};
    }
  }

  public static void main(String[] arguments) {
    System.exit(run(Terminal.ofProcess(), arguments));
  }

  static int run(Terminal terminal, String... arguments) {
    return new CommandLine(new Main())
        .addSubcommand(new RunCommand(terminal))
        .addSubcommand(new CheckCommand(terminal))
        .addSubcommand(new TestCommand(terminal))
        .addSubcommand(new ShellCommand(terminal))
        .addSubcommand(new ServeCommand(terminal))
        .addSubcommand(new UserCommand(terminal))
        .addSubcommand(new CompletionCommand())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setOut(new PrintWriter(terminal.out(), true))
        .setErr(terminal.err())
        .setParameterExceptionHandler(Main::wrongUsage)
        .execute(arguments);
  }

  private static int wrongUsage(CommandLine.ParameterException mistake, String[] arguments) {
    CommandLine command = mistake.getCommandLine();
    command.getErr().println("error: " + mistake.getMessage());
    CommandLine.UnmatchedArgumentException.printSuggestions(mistake, command.getErr());
    command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return CommandLine.ExitCode.USAGE;
  }
}
