package dev.weir.engine.catalyst.calls;

import dev.weir.engine.catalyst.nodes.Expressions;
import dev.weir.engine.catalyst.nodes.GeneratorNode;
import dev.weir.engine.runtime.TableMethod;
import dev.weir.engine.runtime.UserCode;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.IterableOnce;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** A call of a user's table function, which gives any number of rows. */
public final class TableCall extends GeneratorNode {
  private final TableMethod method;
  private final Seq<Expression> arguments;
  private transient TableMethod.@Nullable Instance instance;

  public TableCall(TableMethod method, Seq<Expression> arguments) {
    super(method, arguments);
    this.method = method;
    this.arguments = arguments;
  }

  public UserCode code() {
    return method.bound().code();
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new TableCall(method, children);
  }

  @Override
  public String prettyName() {
    return method.toString();
  }

  @Override
  public String toString() {
    return prettyName() + arguments.mkString("(", ", ", ")");
  }

  @Override
  public StructType elementSchema() {
    return method.columns();
  }

  @Override
  public boolean stateful() {
    return true;
  }

  @Override
  public boolean deterministic() {
    return method.bound().code().deterministic() && super.deterministic();
  }

  @Override
  public IterableOnce<InternalRow> eval(InternalRow input) {
    if (instance == null) {
      instance = method.open();
    }
    return CollectionConverters.asScala(instance.rowsFor(Expressions.evaluate(arguments, input)));
  }

  @Override
  public IterableOnce<InternalRow> terminate() {
    return CollectionConverters.asScala(instance == null ? List.of() : instance.lastRows());
  }
}
