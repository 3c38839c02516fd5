package dev.weir.engine.catalyst;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedGenerator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTVFAliases;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LateralJoin;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;

/** Flink's {@code LATERAL TABLE(f(x))}, which is Spark's {@code LATERAL f(x)}. */
public final class LateralTables {
  private static final Pattern MAY_OCCUR = Pattern.compile("(?i)lateral\\s+table\\s*\\(");

  private LateralTables() {}

  /** Blanks out the {@code TABLE( )} around each call, so that every position stays true. */
  public static String inSparkSyntax(String sql) {
    if (!MAY_OCCUR.matcher(sql).find()) {
      return sql;
    }
    int[] text = sql.codePoints().toArray();
    SqlBaseLexer lexer =
        new SqlBaseLexer(
            CharStreams.fromString(
                new String(
                    IntStream.of(text).map(Character::toUpperCase).toArray(), 0, text.length)));
    lexer.removeErrorListeners();
    List<? extends Token> tokens =
        lexer.getAllTokens().stream()
            .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
            .toList();
    Deque<Boolean> openIsWrapper = new ArrayDeque<>();
    for (int index = 0; index < tokens.size(); index++) {
      Token token = tokens.get(index);
      if (token.getType() == SqlBaseLexer.LEFT_PAREN) {
        boolean wrapper =
            index >= 2
                && tokens.get(index - 1).getType() == SqlBaseLexer.TABLE
                && tokens.get(index - 2).getType() == SqlBaseLexer.LATERAL;
        openIsWrapper.push(wrapper);
        if (wrapper) {
          Arrays.fill(
              text,
              tokens.get(index - 1).getStartIndex(),
              tokens.get(index - 1).getStopIndex() + 1,
              ' ');
          text[token.getStartIndex()] = ' ';
        }
      } else if (token.getType() == SqlBaseLexer.RIGHT_PAREN
          && Objects.equals(openIsWrapper.poll(), true)) {
        text[token.getStartIndex()] = ' ';
      }
    }
    return new String(text, 0, text.length);
  }

  /**
   * Turns a lateral join with a user's function into a generator over its left side. Spark would
   * decorrelate the left form into a grouping and a join.
   */
  static LogicalPlan asGenerator(LogicalPlan node, java.util.function.Predicate<String> isUsers) {
    if (!(node instanceof LateralJoin join)) {
      return node;
    }
    LogicalPlan right = join.right().plan();
    scala.Option<String> alias = scala.Option.empty();
    List<Attribute> columns = new ArrayList<>();
    if (right instanceof SubqueryAlias named) {
      alias = scala.Option.apply(named.alias());
      right = named.child();
    }
    if (right instanceof UnresolvedTVFAliases renamed) {
      list(renamed.outputNames()).forEach(name -> columns.add(UnresolvedAttribute.quoted(name)));
      right = renamed.child();
    }
    boolean outer = join.joinType() == LeftOuter$.MODULE$;
    boolean unconditional = join.condition().forall(Literal.TrueLiteral()::equals);
    if (!(right instanceof UnresolvedTableValuedFunction call)
        || call.name().size() != 1
        || !isUsers.test(call.name().head())
        || (outer && !unconditional)) {
      return node;
    }
    Expression generator =
        CurrentOrigin.withOrigin(
            call.origin(),
            () ->
                new UnresolvedGenerator(
                    new FunctionIdentifier(call.name().head()), call.functionArgs()));
    LogicalPlan rows =
        new Generate(
            (Generator) generator, seq(List.of()), outer, alias, seq(columns), join.left());
    return unconditional ? rows : new Filter(join.condition().get(), rows);
  }
}
