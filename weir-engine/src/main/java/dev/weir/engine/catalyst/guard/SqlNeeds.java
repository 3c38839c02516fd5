package dev.weir.engine.catalyst.guard;

import static dev.weir.engine.runtime.Scala.list;

import dev.weir.engine.access.Access;
import dev.weir.engine.runtime.http.Urls;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedGenerator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTable;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableOrView;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.DropView;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import org.apache.spark.sql.catalyst.trees.TreeNode;

/**
 * Finds what a parsed statement reads, writes and runs. Spark's SQL is too wide to list what is
 * harmful, so whatever is not known to be harmless needs the right to run code.
 */
public final class SqlNeeds {
  /** Commands that do no more than read the tables in them. */
  private static final Set<String> HARMLESS =
      Set.of(
          "DescribeColumn",
          "RefreshTable",
          "DescribeFunction",
          "DescribeNamespace",
          "DescribeQueryCommand",
          "DescribeRelation",
          "DropView",
          "ExplainCommand",
          "SetNamespaceCommand",
          "ShowCatalogsCommand",
          "ShowColumns",
          "ShowCurrentNamespaceCommand",
          "ShowFunctions",
          "ShowNamespaces",
          "ShowNamespacesCommand",
          "ShowPartitions",
          "ShowTables",
          "ShowViews");

  /** Nodes that make SQL or names out of data, or run programs, with the words for them. */
  private static final Map<String, String> UNBOUNDED =
      Map.of(
          "ScriptTransformation", "TRANSFORM",
          "PlanWithUnresolvedIdentifier", "IDENTIFIER",
          "ExpressionWithUnresolvedIdentifier", "IDENTIFIER",
          "UnresolvedExecuteImmediate", "EXECUTE IMMEDIATE",
          "CompoundBody", "BEGIN",
          "Call", "CALL");

  private static final Set<String> REFLECTIVE = Set.of("reflect", "try_reflect", "java_method");

  /** Their options can name a file to read. */
  private static final Set<String> OPENING_SCHEMAS =
      Set.of("from_xml", "schema_of_xml", "from_avro", "schema_of_avro");

  private final TableScope scope;
  private final Set<Access> needs = new LinkedHashSet<>();
  private final Set<String> names = new HashSet<>();

  public SqlNeeds(LogicalPlan plan, TableScope scope) {
    this.scope = scope;
    visit(plan, Set.of());
  }

  public List<Access> all() {
    return List.copyOf(needs);
  }

  /** Returns the unqualified tables and the functions that the statement uses, in lower case. */
  public Set<String> names() {
    return names;
  }

  private void visit(Object node, Set<String> withNames) {
    if (node instanceof OnlyColumns) {
      return;
    }
    if (node instanceof UnresolvedWith with) {
      Set<String> visible = new HashSet<>(withNames);
      for (var query : list(with.cteRelations())) {
        if (with.allowRecursion()) {
          visible.add(query._1());
        }
        visit(query._2(), visible);
        visible.add(query._1());
      }
      visit(with.child(), visible);
      return;
    }
    if (node instanceof TreeNode<?> tree) {
      note(tree, withNames);
    }
    Plans.partsOf(node).forEach(part -> visit(part, withNames));
  }

  private void note(TreeNode<?> node, Set<String> withNames) {
    String kind = node.getClass().getSimpleName();
    if (node instanceof UnresolvedRelation table) {
      List<String> name = list(table.multipartIdentifier());
      if (hasOptions(table)) {
        code("options of a table in SQL");
      }
      if (name.size() > 1 || !withNames.contains(name.get(0))) {
        read(name);
      }
    } else if (node instanceof UnresolvedTable || node instanceof UnresolvedTableOrView) {
      read(SqlPaths.nameIn((LogicalPlan) node));
    } else if (node instanceof UnresolvedFunction call) {
      call(call.nameParts().last(), list(call.arguments()));
    } else if (node instanceof UnresolvedGenerator call) {
      call(call.name().funcName(), list(call.children()));
    } else if (node instanceof UnresolvedTableValuedFunction call) {
      call(call.name().last(), list(call.functionArgs()));
    } else if (UNBOUNDED.containsKey(kind)) {
      code(UNBOUNDED.get(kind));
    } else if (node instanceof LogicalPlan plan
        && ParsedPlans.acts(plan)
        && !HARMLESS.contains(kind)) {
      needs.addAll(new Changes(scope).of(plan));
    } else if (node instanceof DropView drop && !Changes.isTemporary(drop.child(), scope)) {
      needs.addAll(new Changes(scope).dropping(drop.child()));
    }
  }

  /** The parser itself adds one to the table that a statement changes. */
  private static boolean hasOptions(UnresolvedRelation table) {
    return !table.options().keySet().stream()
        .allMatch(UnresolvedRelation.REQUIRED_WRITE_PRIVILEGES()::equalsIgnoreCase);
  }

  private void read(List<String> name) {
    if (name.size() == 1) {
      names.add(name.get(0).toLowerCase(Locale.ROOT));
    }
    scope.toRead(name).ifPresent(needs::add);
  }

  private void call(String written, List<Expression> arguments) {
    String function = written.toLowerCase(Locale.ROOT);
    names.add(function);
    if (REFLECTIVE.contains(function)
        || function.endsWith("_protobuf")
        || (OPENING_SCHEMAS.contains(function)
            && !arguments.stream().allMatch(SqlNeeds::namesNoFile))) {
      code(function);
    } else if (function.equals("rest_request")) {
      needs.add(new Access(Access.Kind.CALL_URL, serverOf(arguments)));
    }
  }

  /** Options pass only as a map whose keys are written out. */
  private static boolean namesNoFile(Expression argument) {
    if (argument instanceof UnresolvedFunction call
        && call.nameParts().last().equalsIgnoreCase("map")) {
      return list(call.arguments()).stream()
          .allMatch(part ->
              part instanceof Literal text && !text.toString().matches("(?is).*(path|url)"));
    }
    return argument instanceof Literal || argument instanceof UnresolvedAttribute;
  }

  /** The server is known if the URL, or the first of the parts that it is joined from, shows it. */
  private static String serverOf(List<Expression> arguments) {
    Expression url = arguments.isEmpty() ? Literal.TrueLiteral() : arguments.get(0);
    boolean goesOn = false;
    while (!url.children().isEmpty()
        && (url instanceof Concat
            || (url instanceof UnresolvedFunction call
                && call.nameParts().last().equalsIgnoreCase("concat")))) {
      url = url.children().head();
      goesOn = true;
    }
    Matcher server =
        Pattern.compile("(?i)(https?://[\\w.:\\[\\]-]+)" + (goesOn ? "[/?]" : "([/?]|\\z)"))
            .matcher(url instanceof Literal ? url.toString() : "");
    return server.lookingAt() ? Urls.origin(Urls.parse(server.group(1))) : "*";
  }

  private void code(String what) {
    needs.add(new Access(Access.Kind.RUN_CODE, what));
  }
}
