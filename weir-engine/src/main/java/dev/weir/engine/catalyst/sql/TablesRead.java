package dev.weir.engine.catalyst.sql;

import static dev.weir.engine.runtime.Scala.list;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;

/** Finds the tables that a parsed statement reads. The names of its own {@code with} are none. */
final class TablesRead {
  private TablesRead() {}

  static List<String> of(LogicalPlan plan) {
    List<String> found = new ArrayList<>();
    collect(plan, Set.of(), found);
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return found.stream().filter(seen::add).toList();
  }

  private static void collect(LogicalPlan node, Set<String> own, List<String> found) {
    Set<String> visible = own;
    if (node instanceof UnresolvedWith with) {
      visible = new HashSet<>(own);
      for (var query : list(with.cteRelations())) {
        String name = query._1().toLowerCase(Locale.ROOT);
        if (with.allowRecursion()) {
          visible.add(name);
        }
        collect(query._2(), visible, found);
        visible.add(name);
      }
    } else if (node instanceof UnresolvedRelation table) {
      String name = String.join(".", list(table.multipartIdentifier()));
      if (!own.contains(name.toLowerCase(Locale.ROOT))) {
        found.add(name);
      }
    } else if (node instanceof RelationTimeTravel travel) {
      collect(travel.relation(), own, found);
    }
    for (LogicalPlan inner : Iterables.concat(list(node.children()), list(node.subqueries()))) {
      collect(inner, visible, found);
    }
  }
}
