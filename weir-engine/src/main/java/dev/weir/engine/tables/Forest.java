package dev.weir.engine.tables;

import com.google.common.collect.Lists;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.text.Position;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * The trees that pairs of an id and a parent's id make. A node whose parent has no row is a root.
 */
final class Forest {
  /** A row of the table. Its height is the length of the longest way down from it. */
  static final class Node {
    final Row row;
    final String id;
    final List<Node> children = new ArrayList<>(0);
    @Nullable Node parent;
    int height;

    private Node(Row row, String id) {
      this.row = row;
      this.id = id;
    }

    List<String> descendants() {
      List<Node> below = new ArrayList<>(children);
      for (int next = 0; next < below.size(); next++) {
        below.addAll(below.get(next).children);
      }
      return Lists.transform(below, node -> node.id);
    }
  }

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d{1,3})?");

  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final List<Node> roots = new ArrayList<>();

  /**
   * Each row holds the id and the parent's, and then both as text. Flaws are thrown at the place.
   */
  Forest(List<Row> rows, Optional<String> rootMark, Position place) {
    for (Row row : rows) {
      if (row.isNullAt(2)
          || nodes.put(keyOf(row, row.getString(2)), new Node(row, row.getString(2))) != null) {
        throw new ScriptException(
            place,
            row.isNullAt(2)
                ? "a row has no id"
                : "several rows have the id '%s'".formatted(row.getString(2)));
      }
    }
    for (Node node : nodes.values()) {
      String parentId = node.row.isNullAt(3) ? null : keyOf(node.row, node.row.getString(3));
      Node parent =
          rootMark.filter(mark -> keyOf(node.row, mark).equals(parentId)).isPresent()
              ? null
              : nodes.get(parentId);
      if (parent == null || parent.id.equals(node.id)) {
        roots.add(node);
      } else {
        node.parent = parent;
        parent.children.add(node);
      }
    }
    measure(place);
  }

  /** Where either column holds numbers, 1 and 1.0 are one id. */
  private static String keyOf(Row row, String id) {
    DataType ids = row.schema().fields()[0].dataType();
    DataType parents = row.schema().fields()[1].dataType();
    boolean areNumbers = ids instanceof NumericType || parents instanceof NumericType;
    return areNumbers && NUMBER.matcher(id).matches()
        ? new BigDecimal(id).stripTrailingZeros().toString()
        : id;
  }

  private void measure(Position place) {
    List<Node> downwards = new ArrayList<>(roots);
    for (int next = 0; next < downwards.size(); next++) {
      downwards.addAll(downwards.get(next).children);
    }
    if (downwards.size() < nodes.size()) {
      throw new ScriptException(
          place, "these ids are their own ancestors: " + circle(new HashSet<>(downwards)));
    }
    for (Node node : downwards.reversed()) {
      if (node.parent != null) {
        node.parent.height = Math.max(node.parent.height, node.height + 1);
      }
    }
  }

  private String circle(Set<Node> underRoots) {
    Node node =
        nodes.values().stream()
            .filter(each -> !underRoots.contains(each))
            .findFirst()
            .orElseThrow();
    Set<String> upwards = new LinkedHashSet<>();
    while (upwards.add(node.id)) {
      node = Objects.requireNonNull(node.parent);
    }
    List<String> way = List.copyOf(upwards);
    return StringUtils.abbreviate(
        String.join(", ", way.subList(way.indexOf(node.id), way.size())), 200);
  }

  Collection<Node> nodes() {
    return nodes.values();
  }

  List<Node> roots() {
    return roots;
  }

  int height() {
    return roots.stream().mapToInt(root -> root.height).max().orElse(0);
  }
}
