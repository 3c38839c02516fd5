package dev.weir.lang.syntax;

import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.syntax.Statement.Option;
import dev.weir.lang.syntax.Statement.Target;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Source;
import dev.weir.lang.text.Span;
import dev.weir.lang.text.SqlLexicon;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One method per statement form. After a mistake it resumes at the next statement. */
final class Parser {
  private static final Set<String> RESERVED =
      Set.of("as", "into", "and", "where", "options", "partitionby");

  private final Map<String, Supplier<Statement>> forms = new HashMap<>();
  private final Source source;
  private final Lexer lexer;
  private Token first;
  private Token previous;
  private Token current;

  Parser(Source source) {
    this.source = source;
    this.lexer = new Lexer(source);
    Token start = new Token(Token.Kind.SYMBOL, source.span(0, 0), source.span(0, 0));
    first = start;
    previous = start;
    current = start;

    form(this::set, "set");
    form(this::load, "load");
    form(this::query, "select", "with", "values");
    form(this::sparkCommand, "insert", "create", "drop", "refresh", "merge", "update", "delete");
    form(this::save, "save");
    form(this::connect, "connect");
    form(this::apply, "train", "run", "predict");
    form(this::register, "register");
    form(this::unregister, "unregister");
    form(this::include, "include");
  }

  private void form(Supplier<Statement> parser, String... keywords) {
    for (String keyword : keywords) {
      forms.put(keyword, parser);
    }
  }

  Script script() {
    List<Statement> statements = new ArrayList<>();
    List<Diagnostic> errors = new ArrayList<>();
    while (current.kind() != Token.Kind.END) {
      try {
        advance();
        if (!current.endsStatement()) {
          statements.add(statement());
        }
      } catch (ScriptException mistake) {
        errors.addAll(mistake.diagnostics());
        skipRestOfStatement(errors);
      }
    }
    List<Statement> nested = Blocks.nest(statements, errors);
    return new Script(source, nested, List.copyOf(errors));
  }

  private void skipRestOfStatement(List<Diagnostic> errors) {
    try {
      while (!current.endsStatement()) {
        advance();
      }
    } catch (ScriptException unclosed) {
      errors.addAll(unclosed.diagnostics());
    }
  }

  private Statement statement() {
    first = current;
    Statement statement = formOf(first).get();
    if (!current.endsStatement()) {
      throw expected("';' to end the statement");
    }
    return statement;
  }

  private Supplier<Statement> formOf(Token token) {
    String word = token.span().text();
    if (token.isSymbol('!')) {
      return this::command;
    }
    if (token.isSymbol('(') || word.startsWith("${")) {
      return this::query;
    }
    Supplier<Statement> form = forms.get(word.toLowerCase(Locale.ROOT));
    if (form != null) {
      return form;
    }
    throw token.kind() == Token.Kind.WORD
        ? new ScriptException(
            token.span().position(), Suggestions.unknownChoice("statement", word, forms.keySet()))
        : expected("a statement");
  }

  private Statement set() {
    advance();
    Span name = dottedName("a variable's name after 'set'");
    expect('=', "'=' after the variable's name");
    Span value = value();
    List<Option> options = options();
    return new Statement.SetVariable(soFar(), name, value, options);
  }

  private Statement load() {
    advance();
    Target from = target("a format after 'load'");
    expect("as", "'as' and a name for the table");
    Span table = name("a name for the table");
    return new Statement.Load(soFar(), from, table);
  }

  private Statement query() {
    Deque<Token> last = skipSql();
    Token name = last.removeLast();
    if (last.size() == 2 && name.isName() && last.getLast().isKeyword("as")) {
      Span sql = source.span(first.span().start(), last.getFirst().span().end());
      return new Statement.Sql(soFar(), sql, true, Optional.of(name.content()));
    }
    return new Statement.Sql(soFar(), soFar(), true, Optional.empty());
  }

  private Statement sparkCommand() {
    skipSql();
    return new Statement.Sql(soFar(), soFar(), false, Optional.empty());
  }

  /** Moves to the end of the statement and returns its last three tokens. */
  private Deque<Token> skipSql() {
    Deque<Token> last = new ArrayDeque<>();
    while (!current.endsStatement()) {
      if (last.size() == 3) {
        last.removeFirst();
      }
      last.add(current);
      previous = current;
      current = lexer.nextInSql();
    }
    return last;
  }

  private Statement save() {
    advance();
    Span table = name("a mode or a table after 'save'");
    Optional<Span> mode = Optional.empty();
    if (atName()) {
      mode = Optional.of(table);
      table = name("a table to save");
    }
    expect("as", "'as' after the table");
    Target to = target("a format after 'as'");
    List<Span> partitionBy = new ArrayList<>();
    if (match("partitionBy")) {
      do {
        partitionBy.add(name("a column to partition by"));
      } while (match(','));
      to = withLaterOptions(to);
    }
    return new Statement.Save(soFar(), mode, table, to, List.copyOf(partitionBy));
  }

  private Statement connect() {
    advance();
    Span format = name("a format after 'connect'");
    List<Option> options = options();
    expect("as", "'as' and a name for the connection");
    Span name = name("a name for the connection");
    return new Statement.Connect(soFar(), format, options, name);
  }

  private Statement apply() {
    Span verb = advance().span();
    Span table = name("a table after '" + verb + "'");
    if (!match("into")) {
      expect("as", "'as' after the table");
    }
    Target operator = target("an operator after 'as'");
    Optional<Span> output =
        match("as") ? Optional.of(name("a name for the table")) : Optional.empty();
    return new Statement.Apply(soFar(), verb, table, operator, output);
  }

  private Statement register() {
    advance();
    Target from = target("a kind of function after 'register', such as ScriptUDF");
    expect("as", "'as' and a name for the function");
    Span name = name("a name for the function");
    from = withLaterOptions(from);
    return new Statement.Register(soFar(), from, name);
  }

  private Statement unregister() {
    advance();
    Target from = target("a kind of function after 'unregister', such as ScriptUDF");
    return new Statement.Unregister(soFar(), from);
  }

  private Statement include() {
    advance();
    Target from = target("a source after 'include'");
    return new Statement.Include(soFar(), from);
  }

  private Statement command() {
    advance();
    if (current.kind() != Token.Kind.WORD) {
      throw expected("a command's name after '!'");
    }
    Span name = advance().span();
    List<Span> arguments = new ArrayList<>();
    while (!current.endsStatement()) {
      arguments.add(isQuoted(current) ? advance().content() : bareArgument());
    }
    return new Statement.Command(soFar(), name, List.copyOf(arguments));
  }

  /** Read as a comment, the end of a pattern would vanish and leave its whole folder. */
  private Span bareArgument() {
    Span argument = bareRun();
    if (SqlLexicon.startsComment(source.content(), argument.end())) {
      throw new ScriptException(
          source.at(argument.end()),
          "a comment starts inside this argument",
          "put the argument in quotes");
    }
    return argument;
  }

  private Target target(String what) {
    Span kind = name(what);
    expect('.', "'.' and a path in backquotes after '" + kind + "'");
    Span path = dottedName("a path in backquotes");
    return new Target(kind, path, options());
  }

  private Target withLaterOptions(Target target) {
    List<Option> all = Stream.concat(target.options().stream(), options().stream()).toList();
    return new Target(target.kind(), target.path(), all);
  }

  private List<Option> options() {
    List<Option> options = new ArrayList<>();
    boolean opened = match("where") || match("options");
    // Without 'where', a name on a new line is more likely a statement after a missing ';'.
    if (atName()
        && (opened || !forms.containsKey(current.span().text().toLowerCase(Locale.ROOT)))) {
      options.add(option());
    }
    while (match("and")) {
      options.add(option());
    }
    if (!options.isEmpty() && current.isSymbol(',')) {
      throw expected("'and' between options");
    }
    return List.copyOf(options);
  }

  private Option option() {
    Span key = dottedName("an option's name");
    expect('=', "'=' after the option '" + key + "'");
    if (!isQuoted(current)) {
      throw expected("a quoted value for the option '" + key + "'");
    }
    return new Option(key, advance().content());
  }

  private Span value() {
    if (isQuoted(current)) {
      return advance().content();
    }
    if (atName() || current.isSymbol('-')) {
      return bareRun();
    }
    throw expected("a value after '='");
  }

  /** Reads unquoted tokens up to the next blank. */
  private Span bareRun() {
    int start = advance().span().start();
    while (!current.endsStatement()
        && !isQuoted(current)
        && current.span().start() == previous.span().end()) {
      advance();
    }
    return source.span(start, previous.span().end());
  }

  private Span dottedName(String what) {
    Span name = name(what);
    if (previous.kind() == Token.Kind.BACKQUOTED) {
      return name;
    }
    while (match('.')) {
      if (current.kind() != Token.Kind.WORD) {
        throw expected("a name after '.'");
      }
      advance();
    }
    return source.span(name.start(), previous.span().end());
  }

  private Span name(String what) {
    if (!atName()) {
      throw expected(what);
    }
    return advance().content();
  }

  private boolean atName() {
    return current.isName() && !RESERVED.contains(current.span().text().toLowerCase(Locale.ROOT));
  }

  private static boolean isQuoted(Token token) {
    return token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.BACKQUOTED;
  }

  private void expect(String keyword, String what) {
    if (!match(keyword)) {
      throw expected(what);
    }
  }

  private void expect(char symbol, String what) {
    if (!match(symbol)) {
      throw expected(what);
    }
  }

  private boolean match(String keyword) {
    return advanceIf(current.isKeyword(keyword));
  }

  private boolean match(char symbol) {
    return advanceIf(current.isSymbol(symbol));
  }

  private boolean advanceIf(boolean matches) {
    if (matches) {
      advance();
    }
    return matches;
  }

  private Token advance() {
    previous = current;
    current = lexer.next();
    return previous;
  }

  private Span soFar() {
    return source.span(first.span().start(), previous.span().end());
  }

  private ScriptException expected(String what) {
    Position place =
        current.kind() == Token.Kind.END
            ? source.at(previous.span().end())
            : current.span().position();
    Diagnostic mistake =
        new Diagnostic(place, "expected %s, but found %s".formatted(what, current.describe()));
    int openedOn = previous.span().position().line();
    boolean ranOn =
        isQuoted(previous)
            && !previous.span().text().startsWith("'''")
            && openedOn < place.line()
            && previous.span().end() == current.span().start();
    return new ScriptException(
        ranOn
            ? mistake.withNote("is the quote that opens on line %d unclosed?".formatted(openedOn))
            : mistake);
  }
}
