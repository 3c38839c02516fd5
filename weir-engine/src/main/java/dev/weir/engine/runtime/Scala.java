package dev.weir.engine.runtime;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import scala.Option;
import scala.PartialFunction;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.OptionConverters;

/** Bridges to the Scala types in Spark's signatures. */
public final class Scala {
  private Scala() {}

  public static <T> Seq<T> seq(Collection<? extends T> items) {
    return CollectionConverters.asScala(new ArrayList<T>(items)).toVector();
  }

  public static <T> List<T> list(scala.collection.Seq<T> items) {
    return List.copyOf(CollectionConverters.asJava(items));
  }

  public static <T> Optional<T> optional(Option<T> option) {
    return OptionConverters.toJava(option);
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
  }

  /**
   * Makes a rule for Catalyst's {@code transform} methods. It returns its input to change nothing.
   */
  public static <T> PartialFunction<T, T> partial(UnaryOperator<T> rewrite) {
    return PartialFunction.fromFunction(rewrite::apply);
  }

  public static <T, R> Seq<R> each(scala.collection.Seq<T> items, Function<T, R> change) {
    return seq(list(items).stream().map(change).toList());
  }
}
