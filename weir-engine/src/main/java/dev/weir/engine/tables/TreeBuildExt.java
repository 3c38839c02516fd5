package dev.weir.engine.tables;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.core.Step;
import dev.weir.engine.core.Tables;
import dev.weir.engine.core.Transform;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.OptionSet;
import dev.weir.lang.text.Rendered;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Builds trees from rows that name their parents. */
public final class TreeBuildExt implements Transform {
  private static final int MOST_ROWS = 5_000_000;

  /** Spark walks a nested type by recursion. */
  private static final int MOST_NESTED_LEVELS = 50;

  private static final Option<Rendered> ID =
      Option.text("idCol", "The column that identifies a row.");
  private static final Option<Rendered> PARENT =
      Option.text("parentIdCol", "The column with its parent's id.");
  private static final Option<Rendered> ROOT_MARK =
      Option.text(
          "topLevelMark",
          "The parent of a root. So is null, its own id, or an id that no row has.");
  private static final Option<Boolean> NESTS =
      Option.choice(
          "treeType",
          "A nested row for each root (treePerRow, the default), or a row for each node with all its descendants.",
          Map.of("treePerRow", true, "nodeTreePerRow", false));
  private static final Option<Integer> DEEPEST =
      Option.count(
          "recurringDependencyBreakTimes", "The most levels below a root; 1000 by default.", 1);

  @Override
  public String name() {
    return "TreeBuildExt";
  }

  @Override
  public String description() {
    return "Trees, from rows that name their parents.";
  }

  @Override
  public OptionSet options() {
    return OptionSet.of(ID, PARENT, ROOT_MARK, NESTS, DEEPEST);
  }

  @Override
  public Step run(Invocation invocation, Rendered name) {
    invocation.required(ID);
    invocation.required(PARENT);
    boolean nests = invocation.options().find(NESTS).orElse(true);
    return Step.of(workspace -> {
      Dataset<Row> pairs = pairs(Tables.whole(workspace, name), invocation);
      List<Row> rows = pairs.takeAsList(MOST_ROWS + 1);
      if (rows.size() > MOST_ROWS) {
        throw new ScriptException(
            name.position(),
            "this table has more rows than the limit of %,d for trees".formatted(MOST_ROWS));
      }
      Forest forest =
          new Forest(
              rows, invocation.options().find(ROOT_MARK).map(Rendered::text), name.position());
      refuseTooDeep(forest, nests, invocation);
      return Optional.of(
          nests
              ? nested(workspace.spark(), forest, pairs.schema())
              : flat(workspace.spark(), forest));
    });
  }

  private static Dataset<Row> pairs(Dataset<Row> table, Invocation invocation) {
    Column id = invocation.column(table, ID, "");
    Column parent = invocation.column(table, PARENT, "");
    return table.select(id, parent, id.cast("string"), parent.cast("string"));
  }

  private static void refuseTooDeep(Forest forest, boolean nests, Invocation invocation) {
    int allowed = invocation.options().find(DEEPEST).orElse(1000);
    if (forest.height() > allowed || (nests && forest.height() > MOST_NESTED_LEVELS)) {
      throw new ScriptException(
          invocation.placeOf(DEEPEST),
          "a tree has %d levels below its root, and the limit is %d"
              .formatted(forest.height(), forest.height() > allowed ? allowed : MOST_NESTED_LEVELS),
          forest.height() > allowed
              ? DEEPEST.name() + " raises it"
              : "treeType=\"nodeTreePerRow\" nests nothing");
    }
  }

  private static Dataset<Row> flat(SparkSession spark, Forest forest) {
    return spark.createDataFrame(
        forest.nodes().stream()
            .map(node -> RowFactory.create(node.id, node.height, node.descendants()))
            .toList(),
        StructType.fromDDL("id string, level int, children array<string>"));
  }

  private static Dataset<Row> nested(SparkSession spark, Forest forest, StructType pairs) {
    DataType node = DataTypes.StringType;
    for (int level = 0; level <= forest.height(); level++) {
      node =
          new StructType()
              .add("children", DataTypes.createArrayType(node))
              .add("id", typeOf(pairs, 0))
              .add("parentID", typeOf(pairs, 1));
    }
    return spark.createDataFrame(
        forest.roots().stream()
            .map(root ->
                RowFactory.create(childrenOf(root), root.row.get(0), root.row.get(1), root.height))
            .toList(),
        ((StructType) node).add("level", DataTypes.IntegerType));
  }

  private static DataType typeOf(StructType pairs, int column) {
    return pairs.fields()[column].dataType();
  }

  private static List<Row> childrenOf(Forest.Node node) {
    return node.children.stream()
        .map(child -> RowFactory.create(childrenOf(child), child.row.get(0), child.row.get(1)))
        .toList();
  }
}
