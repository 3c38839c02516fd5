package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.runtime.aggregate.LiveRow;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * An object, an array or a row. While it can change, each {@link Route} has its own values for its
 * cells, which are named by field or by index.
 */
public final class Instance implements Value {
  /** Who else can reach an object. */
  enum Reach {
    /** It was made by this call. */
    CALL,
    /** It outlives the call, so a change would be seen by the next. */
    FUNCTION,
    /** Other code may change it at any time. */
    EVERYONE
  }

  private final Class<?> type;
  private final int length;
  private final StructType schema;
  private final Map<Object, Value> fixed = new HashMap<>();
  private Reach reach = Reach.CALL;
  private boolean mayBeShared;
  private @Nullable Refusal unreadable;

  public Instance(Class<?> type) {
    this(type, 0);
  }

  public Instance(Class<?> type, int length) {
    this(type, length, new StructType());
  }

  Instance(StructType schema) {
    this(LiveRow.class, schema.length(), schema);
  }

  private Instance(Class<?> type, int length, StructType schema) {
    this.schema = schema;
    this.type = type;
    this.length = length;
  }

  /** Returns an object whose methods can be called, but whose fields are not known. */
  static Instance unreadable(Class<?> type, Refusal why) {
    Instance instance = new Instance(type);
    instance.reach = Reach.EVERYONE;
    instance.unreadable = why;
    return instance;
  }

  @Override
  public Class<?> type() {
    return type;
  }

  public int length() {
    return length;
  }

  /** Returns a row's columns. */
  public StructType schema() {
    return schema;
  }

  /** Returns another object of the same class and length, whose cells are yet to be written. */
  public Instance blankCopy() {
    Instance copy = new Instance(type, length, schema);
    copy.mayBeShared = !canChange();
    return copy;
  }

  /** Tells whether two that are apart here may be one object when the code runs. */
  boolean mayBe(Instance other) {
    return isLike(other) && (mayBeShared || other.mayBeShared);
  }

  public boolean isLike(Instance other) {
    return type == other.type && length == other.length;
  }

  public boolean canChange() {
    return reach == Reach.CALL;
  }

  void fix(Object cell, Value value, Reach from) {
    fixed.put(cell, value);
    reach = from;
  }

  Value fixed(Object cell) {
    if (unreadable != null) {
      throw unreadable;
    }
    boolean settled =
        reach == Reach.FUNCTION
            || (cell instanceof Field field && Modifier.isFinal(field.getModifiers()));
    Value value = fixed.get(cell);
    if (value == null || !settled) {
      throw new Refusal("it reads " + describe(cell) + ", which other code may change");
    }
    return value;
  }

  static String describe(Object cell) {
    return cell instanceof Field field ? "the field '" + field.getName() + "'" : "an element";
  }
}
