package dev.weir.cli;

import dev.weir.engine.completion.Completion;
import dev.weir.engine.completion.Suggestion;
import dev.weir.lang.errors.Secrets;
import dev.weir.lang.syntax.Typed;
import dev.weir.server.config.PrivateFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Reads whole statements from the keyboard, with editing, history, completion and colours. */
final class Prompt implements Closeable {
  private static final Pattern LEAVING = Pattern.compile("(?i)\\s*(exit|quit)\\s*;?\\s*");

  private final org.jline.terminal.Terminal keyboard;
  private final LineReader reader;

  Prompt(BiFunction<String, Integer, List<Suggestion>> completion, Secrets secrets)
      throws IOException {
    keyboard =
        TerminalBuilder.builder()
            .system(true)
            .systemOutput(TerminalBuilder.SystemOutput.ForcedSysErr)
            .dumb(true)
            .encoding(StandardCharsets.UTF_8)
            .build();
    LineReaderBuilder builder =
        LineReaderBuilder.builder()
            .terminal(keyboard)
            .parser(Prompt::parse)
            .highlighter(new Colours())
            .history(new WithoutSecrets(secrets))
            .completer((ignored, line, candidates) ->
                completion
                    .apply(line.line(), line.cursor())
                    .forEach(each ->
                        candidates.add(
                            new Candidate(
                                each.word(), each.word(), each.kind(), null, null, null, false))))
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   -> ")
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.INSERT_TAB, true)
            // A command starts with "!", and a backslash is no escape.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true);
    reader =
        (isInteractive() ? builder.variable(LineReader.HISTORY_FILE, historyFile()) : builder)
            .build();
  }

  boolean isInteractive() {
    return !keyboard.getType().startsWith(org.jline.terminal.Terminal.TYPE_DUMB);
  }

  private static Path historyFile() throws IOException {
    return PrivateFiles.folder(UserFiles.folder()).resolve("history");
  }

  /** Returns empty at Ctrl-D or "exit". Ctrl-C drops what has been typed. */
  Optional<String> next() {
    while (true) {
      try {
        return Optional.of(reader.readLine(isInteractive() ? "weir> " : ""))
            .filter(input -> !LEAVING.matcher(input).matches());
      } catch (UserInterruptException dropped) {
        // Ask again.
      } catch (EndOfFileException end) {
        // A piped script's last statement needs no semicolon.
        String rest = Objects.toString(end.getPartialLine(), "");
        return isInteractive() || rest.isBlank() ? Optional.empty() : Optional.of(rest);
      }
    }
  }

  /** Sets what Ctrl-C does while nothing is being read. */
  void onInterrupt(Runnable action) {
    keyboard.handle(org.jline.terminal.Terminal.Signal.INT, signal -> action.run());
  }

  private static ParsedLine parse(String line, int cursor, Parser.ParseContext context) {
    if (context == Parser.ParseContext.ACCEPT_LINE
        && !new Typed(line).isComplete()
        && !LEAVING.matcher(line).matches()) {
      throw new EOFError(-1, -1, "the statement goes on");
    }
    String word = Completion.partialWord(line.substring(0, Math.min(cursor, line.length())));
    return new Word(line, cursor, word);
  }

  /** JLine's view of a line: only the word before the cursor matters, and nothing is escaped. */
  private record Word(String line, int cursor, String word)
      implements org.jline.reader.CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }

  private static final class Colours extends DefaultHighlighter {
    @Override
    public AttributedString highlight(LineReader reader, String buffer) {
      AttributedStringBuilder out = new AttributedStringBuilder();
      for (Typed.Piece piece : new Typed(buffer).pieces()) {
        out.append(buffer, out.length(), piece.start()).styled(styleOf(piece), piece.text());
      }
      return out.append(buffer, out.length(), buffer.length()).toAttributedString();
    }

    private static AttributedStyle styleOf(Typed.Piece piece) {
      return switch (piece.kind()) {
        case STRING -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
        case QUOTED_NAME -> AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN);
        case COMMENT -> AttributedStyle.DEFAULT.faint();
        case WORD, SYMBOL ->
            Stream.concat(Completion.STATEMENTS.stream(), Completion.KEYWORDS.stream())
                    .anyMatch(piece.text()::equalsIgnoreCase)
                ? AttributedStyle.BOLD
                : AttributedStyle.DEFAULT;
      };
    }
  }

  /** Keeps an input only in its masked form. */
  private static final class WithoutSecrets extends DefaultHistory {
    private final Secrets secrets;

    WithoutSecrets(Secrets secrets) {
      this.secrets = secrets;
    }

    @Override
    public void add(Instant time, String line) {
      super.add(time, secrets.mask(line));
    }
  }

  @Override
  public void close() throws IOException {
    keyboard.close();
  }
}
