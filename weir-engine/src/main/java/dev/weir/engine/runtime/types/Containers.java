package dev.weir.engine.runtime.types;

import dev.weir.engine.runtime.ConversionException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.IterableFactory;
import scala.collection.MapFactory;
import scala.collection.immutable.ArraySeq;

/** Builds the array, collection or map class that a signature declares. */
final class Containers {
  /** For a declared interface, the first of these that implements it is used. */
  private static final List<Class<?>> USUAL_CLASSES =
      List.of(
          ArrayList.class,
          LinkedHashSet.class,
          TreeSet.class,
          LinkedList.class,
          LinkedHashMap.class,
          TreeMap.class,
          ConcurrentHashMap.class);

  private Containers() {}

  @SuppressWarnings("unchecked")
  static Function<@Nullable Object[], Object> sequenceFactory(Class<?> type) {
    if (type.isArray()) {
      return items -> {
        Object array = Array.newInstance(type.getComponentType(), items.length);
        for (int index = 0; index < items.length; index++) {
          Array.set(array, index, items[index]);
        }
        return array;
      };
    }
    if (Iterable.class.isAssignableFrom(type)) {
      Supplier<Object> empty = constructorOf(type);
      return items -> {
        Collection<@Nullable Object> collection = (Collection<@Nullable Object>) empty.get();
        Collections.addAll(collection, items);
        return collection;
      };
    }
    if (type.isAssignableFrom(ArraySeq.class)) {
      return ArraySeq::unsafeWrapArray;
    }
    if (type == scala.collection.mutable.ArraySeq.class) {
      return scala.collection.mutable.ArraySeq::make;
    }
    Object companion = companionOf(type);
    return items ->
        as(IterableFactory.class, companion, type).from(ArraySeq.unsafeWrapArray(items));
  }

  @SuppressWarnings("unchecked")
  static BiFunction<@Nullable Object[], @Nullable Object[], Object> mapFactory(Class<?> type) {
    if (Map.class.isAssignableFrom(type)) {
      Supplier<Object> empty = constructorOf(type);
      return (keys, values) -> {
        Map<@Nullable Object, @Nullable Object> map =
            (Map<@Nullable Object, @Nullable Object>) empty.get();
        for (int index = 0; index < keys.length; index++) {
          map.put(keys[index], values[index]);
        }
        return map;
      };
    }
    Object companion = companionOf(type);
    return (keys, values) -> {
      Object[] pairs = new Object[keys.length];
      Arrays.setAll(pairs, index -> new Tuple2<>(keys[index], values[index]));
      return as(MapFactory.class, companion, type).from(ArraySeq.unsafeWrapArray(pairs));
    };
  }

  /** Fails only when called, since a class that Weir cannot build is still fine as a result. */
  private static Supplier<Object> constructorOf(Class<?> declared) {
    Class<?> concrete =
        USUAL_CLASSES.stream().filter(declared::isAssignableFrom).findFirst().orElse(declared);
    Constructor<?> constructor = ConstructorUtils.getAccessibleConstructor(concrete);
    return () -> {
      try {
        return as(Constructor.class, constructor, declared).newInstance();
      } catch (ReflectiveOperationException failure) {
        throw cannotBuild(declared);
      }
    };
  }

  private static Object companionOf(Class<?> type) {
    try {
      return Class.forName(type.getName() + "$", true, type.getClassLoader())
          .getField("MODULE$")
          .get(null);
    } catch (ReflectiveOperationException none) {
      return type;
    }
  }

  private static <T> T as(Class<T> kind, @Nullable Object factory, Class<?> declared) {
    if (!kind.isInstance(factory)) {
      throw cannotBuild(declared);
    }
    return kind.cast(factory);
  }

  private static ConversionException cannotBuild(Class<?> type) {
    return new ConversionException(
        "Weir cannot build a " + type.getName() + "; declare a plain list, set or map");
  }
}
