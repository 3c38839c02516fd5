package dev.weir.engine.runtime.aggregate;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.AbstractMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.table.api.dataview.MapView;
import org.jspecify.annotations.Nullable;

/**
 * Notes which entries of an accumulator's {@code MapView}s a batch reaches, so that only those need
 * be stored.
 */
final class WatchedViews {
  /** Computes something of an accumulator. */
  interface Work<T> {
    T on(Object accumulator) throws IllegalAccessException;
  }

  private final List<Field> fields;

  WatchedViews(Class<?> accumulator) {
    this.fields =
        FieldUtils.getAllFieldsList(accumulator).stream()
            .filter(field ->
                field.getType() == MapView.class
                    && (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                    && field.trySetAccessible())
            .toList();
  }

  boolean isEmpty() {
    return fields.isEmpty();
  }

  @SuppressWarnings("unchecked")
  private static @Nullable MapView<Object, Object> viewIn(Object accumulator, Field field)
      throws IllegalAccessException {
    return (MapView<Object, Object>) field.get(accumulator);
  }

  void watch(Object accumulator) throws IllegalAccessException {
    for (Field field : fields) {
      MapView<Object, Object> view = viewIn(accumulator, field);
      if (view != null) {
        view.setMap(new Noting(field, view.getMap()));
      }
    }
  }

  /**
   * Ends the watch. Does the work with each view holding just the entries that were reached, or
   * returns null if those do not tell all that changed.
   */
  <T> @Nullable T withChangesOnly(Object accumulator, Work<T> work) throws IllegalAccessException {
    IdentityHashMap<MapView<Object, Object>, Noting> watched = new IdentityHashMap<>();
    boolean told = true;
    for (Field field : fields) {
      MapView<Object, Object> view = viewIn(accumulator, field);
      if (view != null && view.getMap() instanceof Noting noting) {
        watched.put(view, noting);
        Map<Object, Object> changed = new LinkedHashMap<>();
        noting.reached.forEach(key -> changed.put(key, noting.entries.get(key)));
        view.setMap(changed);
        told &= noting.field.equals(field) && !noting.losesTrack;
      } else {
        told = false;
      }
    }
    T result = told ? work.on(accumulator) : null;
    watched.forEach((view, noting) -> view.setMap(noting.entries));
    return result;
  }

  /**
   * Completes an accumulator whose views hold only changes with the entries of its earlier self.
   */
  void complete(Object changed, Object earlier) throws IllegalAccessException {
    for (Field field : fields) {
      Map<Object, Object> entries = requireNonNull(viewIn(earlier, field)).getMap();
      MapView<Object, Object> view = requireNonNull(viewIn(changed, field));
      entries.putAll(view.getMap());
      view.setMap(entries);
    }
  }

  /** An entry that is read counts as changed, since its value may be mutable. */
  private static final class Noting extends AbstractMap<Object, Object> {
    private final Field field;
    private final Map<Object, Object> entries;
    private final Set<Object> reached = new LinkedHashSet<>();
    private boolean losesTrack;

    Noting(Field field, Map<Object, Object> entries) {
      this.field = field;
      this.entries = entries;
    }

    @Override
    public @Nullable Object get(Object key) {
      Object value = entries.get(key);
      if (value != null) {
        reached.add(key);
      }
      return value;
    }

    @Override
    public @Nullable Object put(Object key, Object value) {
      reached.add(key);
      return entries.put(key, value);
    }

    @Override
    public @Nullable Object remove(Object key) {
      losesTrack = true;
      return entries.remove(key);
    }

    @Override
    public boolean containsKey(Object key) {
      return entries.containsKey(key);
    }

    @Override
    public int size() {
      return entries.size();
    }

    @Override
    public Set<Entry<Object, Object>> entrySet() {
      losesTrack = true;
      return entries.entrySet();
    }
  }
}
