package dev.weir.engine.catalyst.lift;

import com.google.common.collect.Sets;
import dev.weir.engine.catalyst.lift.jvm.Conversions;
import dev.weir.engine.catalyst.lift.jvm.Instance;
import dev.weir.engine.catalyst.lift.jvm.Null;
import dev.weir.engine.catalyst.lift.jvm.Route;
import dev.weir.engine.catalyst.lift.jvm.Value;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.aggregate.LiveRow;
import dev.weir.engine.runtime.lift.StateTree;
import dev.weir.engine.runtime.types.Atom;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.DataType;

/** The objects of an aggregate's state, as a new one has them, and the numbers that they hold. */
final class StateLayout {
  private static final Set<Atom> NUMBERS =
      Sets.immutableEnumSet(Atom.BOOLEAN, Atom.INT, Atom.LONG, Atom.FLOAT, Atom.DOUBLE);

  /** What a number holds. Its term means nothing where it is null. */
  record Content(Term isNull, Term value) {}

  sealed interface Part {}

  /** A number. Only one that starts as null may ever be null. */
  record Slot(String name, Atom atom, boolean boxed, Content initial) implements Part {
    DataType type() {
      return atom.sqlType().orElseThrow();
    }

    boolean startsNull() {
      return initial.isNull.equals(Term.TRUE);
    }
  }

  private record Constant(String name, Value value) implements Part {}

  private record Holder(Instance sample, Map<Object, Part> parts) implements Part {}

  private final List<Slot> slots = new ArrayList<>();
  private final boolean shared;
  private final Part root;

  StateLayout(Route route, Value initial, Class<?> declared) {
    // All groups may start from one object, if nothing changes it.
    shared = initial instanceof Instance instance && !instance.canChange();
    root = read(route, initial, declared, "its state", new HashSet<>());
  }

  List<Slot> slots() {
    return slots;
  }

  private Part read(Route route, Value value, Class<?> declared, String name, Set<Instance> seen) {
    if (value instanceof Instance instance && (shared || instance.canChange())) {
      if (!seen.add(instance)
          || (!instance.type().isArray() && instance.type().getModule().isNamed())) {
        throw new Refusal("%s is a %s".formatted(name, instance.type().getSimpleName()));
      }
      Map<Object, Part> parts = new LinkedHashMap<>();
      cellsOf(instance)
          .forEach((cell, type) ->
              parts.put(
                  cell,
                  read(route, route.read(instance, cell), type, nameOf(instance, cell), seen)));
      return new Holder(instance, parts);
    }
    Class<?> held =
        value instanceof Value.Boxed ? value.type() : ClassUtils.primitiveToWrapper(declared);
    Optional<Atom> atom = NUMBERS.stream().filter(each -> each.jvmClass() == held).findFirst();
    boolean isNull = value.equals(Null.VALUE);
    if (atom.isEmpty() || (isNull && atom.get() == Atom.BOOLEAN)) {
      return new Constant(name, value);
    }
    Term initial = isNull ? Term.zero(atom.get().sqlType().orElseThrow()) : value.term();
    Slot slot =
        new Slot(
            name,
            atom.get(),
            !(value instanceof Value.Plain),
            new Content(Term.constant(isNull), initial));
    slots.add(slot);
    return slot;
  }

  private static Map<Object, Class<?>> cellsOf(Instance instance) {
    Class<?> type = instance.type();
    Map<Object, Class<?>> cells = new LinkedHashMap<>();
    for (int index = 0; index < instance.length(); index++) {
      cells.put(
          index,
          type.isArray()
              ? type.componentType()
              : Conversions.atomOf(instance.schema().fields()[index].dataType()).jvmClass());
    }
    if (type != LiveRow.class) {
      for (Field field : StateTree.fieldsOf(type)) {
        if (Modifier.isTransient(field.getModifiers())) {
          throw new Refusal("its state has the transient field '" + field.getName() + "'");
        }
        cells.put(field, field.getType());
      }
    }
    return cells;
  }

  private static String nameOf(Instance owner, Object cell) {
    if (cell instanceof Field field) {
      return "'" + StringUtils.substringBefore(field.getName(), "$mc") + "'";
    }
    return owner.type().isArray()
        ? "element " + cell
        : "'" + owner.schema().fieldNames()[(Integer) cell] + "'";
  }

  /** Makes states with these numbers. It must come before all else on the route. */
  List<Value> make(Route route, List<List<Content>> states) {
    List<Value> made =
        states.stream().map(contents -> make(route, root, contents.iterator())).toList();
    if (shared) {
      route.fixObjects();
    }
    return made;
  }

  private static Value make(Route route, Part part, Iterator<Content> contents) {
    if (part instanceof Slot slot) {
      Content content = contents.next();
      return slot.boxed
          ? Value.orNull(content.isNull, new Value.Boxed(slot.atom, content.value))
          : new Value.Plain(content.value);
    }
    if (part instanceof Holder holder) {
      Instance instance = holder.sample.blankCopy();
      holder.parts.forEach(
          (cell, inner) -> route.write(instance, cell, make(route, inner, contents)));
      return instance;
    }
    return ((Constant) part).value;
  }

  /** Returns a state's numbers, if all else about it is as it was at the start. */
  List<Content> contentsOf(Route route, Value state) {
    List<Content> contents = new ArrayList<>();
    addContents(route, root, state, contents, new HashSet<>());
    return contents;
  }

  private static void addContents(
      Route route, Part part, Value value, List<Content> contents, Set<Value> seen) {
    if (part instanceof Slot slot) {
      if (slot.boxed
          && !value
              .test(one -> one.equals(Null.VALUE) || one.type() == slot.atom.jvmClass())
              .equals(Term.TRUE)) {
        throw new Refusal(slot.name + " changes its type");
      }
      Term isNull = route.decide(value.test(Null.VALUE::equals));
      contents.add(
          new Content(
              isNull, value.equals(Null.VALUE) ? slot.initial.value : value.present().term()));
    } else if (part instanceof Holder holder) {
      Term alike =
          value.test(one -> one instanceof Instance instance && instance.isLike(holder.sample));
      Term isNew = value.test(seen::add);
      if (!route.decide(alike).equals(Term.TRUE) || isNew.equals(Term.FALSE)) {
        throw new Refusal("its state does not keep the same objects");
      }
      holder.parts.forEach((cell, inner) ->
          addContents(
              route,
              inner,
              route.each(value, (on, one) -> on.read((Instance) one, cell)),
              contents,
              seen));
    } else if (part instanceof Constant constant && !constant.value.equals(value)) {
      throw new Refusal(
          constant.name + " changes, and is not an int, a long, a float, a double or a boolean");
    }
  }

  StateTree tree() {
    return treeOf(root);
  }

  private static StateTree treeOf(Part part) {
    if (part instanceof Holder holder) {
      return new StateTree(
          StateTree.Kind.OBJECT,
          holder.sample.type().getName(),
          holder.parts.values().stream().map(StateLayout::treeOf).toList());
    }
    return part instanceof Slot ? StateTree.NUMBER : StateTree.CONSTANT;
  }
}
