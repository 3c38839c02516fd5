package dev.weir.engine.catalyst.models;

import static dev.weir.engine.runtime.Scala.seq;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.weir.engine.catalyst.calls.Call;
import dev.weir.engine.catalyst.calls.FunctionDefinition;
import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.runtime.QueryException;
import dev.weir.engine.runtime.models.Categories;
import dev.weir.engine.runtime.models.FeatureColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NaNvl;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StringTrim;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns the raw columns in a call into a model's feature vector, for training and scoring alike.
 */
public record RawColumns(List<FeatureColumn> columns, boolean oneHot) {
  /** Takes one struct, or the columns themselves. */
  Expression vector(Call call) {
    List<Expression> given = call.arguments();
    if (given.size() == 1 && given.get(0).dataType() instanceof StructType) {
      Expression struct = given.get(0);
      Expression vector = encode(call, fieldsOf(call, struct));
      return struct.nullable()
          ? new If(new IsNull(struct), Literal.create(null, vector.dataType()), vector)
          : vector;
    }
    if (given.size() != columns.size()) {
      throw misfit(call);
    }
    List<String> names =
        given.stream()
            .map(value -> value instanceof NamedExpression named ? named.name() : "")
            .toList();
    refuseOtherOrder(call, names);
    return encode(call, given);
  }

  /** Fields are found by name, or by position if their names do not say. */
  private List<Expression> fieldsOf(Call call, Expression struct) {
    List<String> names = List.of(((StructType) struct.dataType()).fieldNames());
    List<Integer> places = columns.stream().map(column -> indexOf(names, column.name())).toList();
    if (places.contains(-1)) {
      if (names.size() != columns.size()) {
        throw misfit(call);
      }
      refuseOtherOrder(call, names);
      refuseStranger(call, names, places);
      places = IntStream.range(0, names.size()).boxed().toList();
    }
    return places.stream()
        .map(place ->
            struct instanceof CreateNamedStruct made
                ? made.valExprs().apply(place)
                : new GetStructField(struct, place, scala.Option.empty()))
        .toList();
  }

  /** Among fields that have their features' names, one of another name is a slip. */
  private void refuseStranger(Call call, List<String> names, List<Integer> places) {
    for (int place = 0; place < places.size(); place++) {
      // Spark calls a value that has no name col1, col2 and so on.
      if (places.get(place) < 0
          && Collections.max(places) >= 0
          && !names.get(place).equals("col" + (place + 1))) {
        throw call.refuse(
            "function '%s' takes %s, and is given '%s' but no '%s'"
                .formatted(call.function(), form(), names.get(place), columns.get(place).name()));
      }
    }
  }

  private void refuseOtherOrder(Call call, List<String> names) {
    for (int place = 0; place < columns.size(); place++) {
      int found = indexOf(names, columns.get(place).name());
      if (found >= 0 && !names.get(place).equalsIgnoreCase(names.get(found))) {
        throw call.refuse(
            "function '%s' takes %s, and is given '%s' in the place of '%s'"
                .formatted(call.function(), form(), names.get(found), columns.get(found).name()));
      }
    }
  }

  private static int indexOf(List<String> names, String name) {
    return Iterables.indexOf(names, name::equalsIgnoreCase);
  }

  private String form() {
    return columns.stream().map(FeatureColumn::name).collect(joining(", ", "struct(", ")"));
  }

  private QueryException misfit(Call call) {
    return call.misfit(List.of(form()), true);
  }

  private Expression encode(Call call, List<Expression> raw) {
    List<Expression> values = new ArrayList<>();
    List<Expression> indices = new ArrayList<>();
    int size = 0;
    for (int place = 0; place < columns.size(); place++) {
      FeatureColumn column = columns.get(place);
      Expression value = raw.get(place);
      check(call, column, value.dataType());
      Expression index = Expressions.literal(size);
      if (column.holdsNumbers()) {
        Expression number = number(value);
        Expression fill = Expressions.literal(column.fill());
        values.add(new NaNvl(new Coalesce(seq(List.of(number, fill))), fill));
        indices.add(index);
        if (column.marksNull()) {
          values.add(
              Expressions.cast(
                  new Or(new IsNull(number), new IsNaN(number)), DataTypes.DoubleType));
          indices.add(Expressions.literal(size + 1));
        }
      } else {
        Expression category = category(column.categories(), value);
        values.add(
            oneHot ? Expressions.literal(1.0) : Expressions.cast(category, DataTypes.DoubleType));
        indices.add(new Add(index, category));
      }
      size += column.featureNames(oneHot).size();
    }
    return size == values.size() ? VectorOf.dense(values) : VectorOf.sparse(size, values, indices);
  }

  /** As text, 501 and true would not match the categories 00501 and True, and count as unseen. */
  private static void check(Call call, FeatureColumn column, DataType type) {
    if (!(column.holdsNumbers()
        ? takes(type)
        : (type instanceof StringType || type instanceof NullType))) {
      throw call.refuse(
          "the feature '%s' was %s in training, and cannot be given %s"
              .formatted(
                  column.name(), column.holdsNumbers() ? "a number" : "text", type.simpleString()));
    }
  }

  public static boolean takes(DataType type) {
    return type instanceof NumericType
        || type instanceof StringType
        || type instanceof BooleanType
        || type instanceof NullType;
  }

  /** Blank text is a missing number. */
  private static Expression number(Expression value) {
    Expression number = Expressions.cast(value, DataTypes.DoubleType);
    return value.dataType() instanceof StringType
        ? new If(
            new EqualTo(new StringTrim(value), Expressions.literal("")),
            Literal.create(null, DataTypes.DoubleType),
            number)
        : number;
  }

  private static Expression category(List<@Nullable String> known, Expression value) {
    return new CategoryNumber(new Categories(known), Expressions.cast(value, DataTypes.StringType));
  }

  /** Returns the function that numbers a column's values, by their text. */
  public static FunctionDefinition numbering(List<@Nullable String> known) {
    return call -> call.to(category(known, call.arguments().get(0)));
  }

  /** Returns the function that gives the vector itself. */
  public FunctionDefinition encoder() {
    return call -> call.to(vector(call));
  }
}
