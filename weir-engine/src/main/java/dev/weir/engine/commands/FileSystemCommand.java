package dev.weir.engine.commands;

import static java.util.stream.Collectors.toSet;

import dev.weir.engine.access.Access;
import dev.weir.engine.core.Caller;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.NotRehearsedException;
import dev.weir.engine.core.Step;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Optional;

/** {@code !hdfs} and {@code !fs}. */
public final class FileSystemCommand extends PlainCommand {
  public FileSystemCommand() {
    super(
        "hdfs",
        "-ls|-lsr|-count|-mkdir|-cp|-mv|-getmerge|-rm|-rmr|-rmdir [FLAGS] PATHS",
        "Lists, copies, moves and deletes files.");
  }

  @Override
  public List<String> aliases() {
    return List.of("fs");
  }

  @Override
  public Optional<Step> prepare(List<Rendered> arguments, Catalog catalog, Caller caller) {
    if (arguments.isEmpty()) {
      return Optional.empty();
    }
    FileOperation operation = FileOperation.named(arguments.get(0));
    List<Rendered> flags =
        arguments.stream().skip(1).takeWhile(word -> word.text().startsWith("-")).toList();
    flags.forEach(operation::check);
    List<Rendered> given = arguments.subList(1 + flags.size(), arguments.size());
    if (given.size() < operation.fewestPaths()) {
      return Optional.empty();
    }
    Position place = arguments.get(0).position();
    List<Rendered> paths =
        given.isEmpty() ? List.of(new Rendered.Builder(place).computed(".", place).build()) : given;
    FileWork work =
        new FileWork(operation, flags.stream().map(Rendered::text).collect(toSet()), paths);
    Step step =
        Step.of(workspace -> Optional.of(work.run(workspace, caller.locations())))
            .rehearsedBy(workspace -> {
              throw new NotRehearsedException("a dry run leaves files alone");
            });
    for (int index = 0; index < paths.size(); index++) {
      step =
          step.needing(
              operation.writes(index, paths.size())
                  ? Access.Kind.WRITE_PATH
                  : Access.Kind.READ_PATH,
              caller.locations().resolve(paths.get(index)));
    }
    return Optional.of(step);
  }
}
