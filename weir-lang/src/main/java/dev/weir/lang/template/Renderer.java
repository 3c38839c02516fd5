package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import dev.weir.lang.text.Rendered;
import dev.weir.lang.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fills variables into the parts of a statement, by the rules for what each part is used as. */
public final class Renderer {
  private final Names names;

  private final List<String> rendered = new ArrayList<>();
  private boolean allKnown = true;

  public Renderer(Names names) {
    this.names = names;
  }

  /** Returns false once it has rendered a value that only running the script can tell. */
  public boolean isAllKnown() {
    return allKnown;
  }

  /** Returns the parts of the statement that it has rendered so far. */
  public List<String> rendered() {
    return List.copyOf(rendered);
  }

  private Rendered part(Rendered text) {
    rendered.add(text.text());
    return noted(text);
  }

  private Rendered noted(Rendered text) {
    allKnown &= text.isKnown();
    return text;
  }

  /** Renders a name, path or option. An undefined reference is an error. */
  public Rendered text(Span span) {
    return part(assemble(span, TemplateParser.parse(span)).strict());
  }

  /** Renders SQL, without its comments. */
  public Rendered sql(Span span) {
    return part(assemble(span, TemplateParser.parseSql(span)).strictOutsideSqlComments());
  }

  /** Renders SQL whose result a user sees, and which therefore cannot use hidden variables. */
  public Rendered query(Span span) {
    return part(
        assemble(span, TemplateParser.parseSql(span)).refuseHidden().strictOutsideSqlComments());
  }

  /** Renders source code. */
  public Rendered code(Span span) {
    return part(
        new Assembly(names, span.position()).addCode(CodeTemplate.expand(span, names)).lenient());
  }

  /** Returns the variable of this name as the content of a table. */
  public Rendered variableAsData(Rendered name) {
    return noted(
        new Assembly(names, name.position())
            .addTemplate(variable(name).asTemplate())
            .refuseHidden()
            .lenient());
  }

  /** Returns the value of a variable that the engine itself reads, if it is defined. */
  public Optional<Rendered> findVariable(String name, Position use) {
    return names
        .find(name)
        .map(found -> variableAsData(new Rendered.Builder(use).computed(name, use).build()));
  }

  /** Returns the variable of this name as source code. */
  public Rendered variableAsCode(Rendered name) {
    return noted(new Assembly(names, name.position()).addCode(variable(name).asCode()).lenient());
  }

  /** Returns a value as far as it is known, for masking it in messages. */
  public String preview(Text value, Position use) {
    return new Assembly(names, use).addTemplate(value.asTemplate()).lenient().text();
  }

  /** Binds a {@code set} value to the variables as they are now. Mistakes wait for its use. */
  public Text bind(Span span) {
    List<Piece> asCode = CodeTemplate.expand(span, names);
    Map<String, Text> bound = new HashMap<>();
    for (String name : Mentions.in(span.text())) {
      if (names.find(name).orElse(null) instanceof Text value) {
        bound.put(name, value);
      }
    }
    Text.Definition asMacro = new Text.Definition(span, bound);
    try {
      return new Text(expand(span, TemplateParser.parse(span)), asCode, asMacro);
    } catch (ScriptException mistake) {
      return new Text(
          List.of(new Piece.Broken(span, mistake.diagnostics().get(0))), asCode, asMacro);
    }
  }

  /** Renders an argument of a macro. */
  public Argument argument(Span span) {
    Assembly assembly = assemble(span, TemplateParser.parse(span));
    return new Argument(noted(assembly.strict()), assembly.hidden());
  }

  /** Renders text that a command may put into a query. */
  public Rendered visibleText(Span span) {
    return part(assemble(span, TemplateParser.parse(span)).refuseHidden().strict());
  }

  /** Returns the variable of this name as a SQL literal: a string, unless a condition made it. */
  public String variableAsLiteral(Rendered name) {
    Text value = variable(name);
    Rendered text =
        noted(
            new Assembly(names, name.position())
                .addTemplate(value.asTemplate())
                .refuseHidden()
                .strict());
    return value
        .asLiteral()
        .orElseGet(() -> "'" + text.text().replace("\\", "\\\\").replace("'", "\\'") + "'");
  }

  /** Returns a variable's value for an option or a header, if it is defined. */
  public Optional<Rendered> findText(String name, Position use) {
    return names
        .find(name)
        .filter(Text.class::isInstance)
        .map(value -> new Assembly(names, use).addTemplate(((Text) value).asTemplate()).strict())
        .map(this::noted);
  }

  public boolean isDefined(String name) {
    return names.find(name).isPresent();
  }

  /**
   * Runs the directives of a text that makes statements, and leaves its variables for their turn.
   */
  List<Piece> directivesOfScript(Span span) {
    return Expansion.ofDirectives(
        TemplateParser.parse(span), new Evaluator(names, names::find), span.position());
  }

  List<Piece> pieces(Span span) {
    return expand(span, TemplateParser.parse(span));
  }

  Text variable(Rendered name) {
    Object value =
        names
            .find(name.text())
            .orElseThrow(() -> Evaluator.undefined(name.text(), name.position(), names));
    return value instanceof Text text ? text : Text.ofData(Values.text(value));
  }

  private Assembly assemble(Span span, List<Node> template) {
    return new Assembly(names, span.position()).addTemplate(expand(span, template));
  }

  private List<Piece> expand(Span span, List<Node> template) {
    return Expansion.of(template, new Evaluator(names, names::find), span.position());
  }
}
