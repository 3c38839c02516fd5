package dev.weir.cli;

import dev.weir.engine.Request;
import dev.weir.engine.Session;
import dev.weir.engine.script.Need;
import java.io.PrintWriter;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code weir check}. */
@CommandLine.Command(
    name = "check",
    description = "Checks a script's syntax, variables and options. Runs nothing.",
    sortOptions = false)
final class CheckCommand extends ScriptCommand {
  @Option(names = "--access", description = "Lists what the script reads, writes and runs.")
  private boolean listsAccess;

  CheckCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  void perform(Session session, Request request) {
    if (!listsAccess) {
      session.check(request);
      return;
    }
    PrintWriter out = new PrintWriter(terminal.out());
    for (Need need : session.listAccess(request)) {
      out.println(
          "line %d: %s %s%s"
              .formatted(
                  need.line(),
                  need.action(),
                  StringUtils.normalizeSpace(need.name()),
                  need.isKnown() ? "" : "  (not known until it runs)"));
    }
    out.flush();
  }
}
