package dev.weir.lang.template;

import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.errors.Suggestions;
import dev.weir.lang.text.Span;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.joda.time.DateTime;
import org.joda.time.LocalDate;
import org.joda.time.LocalDateTime;
import org.joda.time.LocalTime;

/**
 * Calls methods from templates. Only those of text, dates and lists are allowed, and only if they
 * return such a value too, so no chain of calls reaches reflection.
 */
final class Methods {
  private static final Set<Class<?>> RECEIVERS =
      Set.of(
          String.class,
          DateTime.class,
          DateTime.Property.class,
          LocalDate.class,
          LocalDate.Property.class,
          LocalDateTime.class,
          LocalTime.class);
  private static final Set<String> OF_LISTS =
      Set.of("size", "get", "isEmpty", "contains", "indexOf");

  private Methods() {}

  static Object call(Object receiver, Span member, List<Object> arguments) {
    String name = member.text();
    if (receiver instanceof Map<?, ?> properties && properties.get(name) != null) {
      return properties.get(name);
    }
    if (name.equals("toString") && arguments.isEmpty()) {
      return Values.text(receiver);
    }
    List<Method> allowed = allowedOn(receiver);
    Set<String> spellings = Set.of(name, "get" + StringUtils.capitalize(name));
    List<Method> named =
        allowed.stream()
            .filter(method -> spellings.contains(method.getName()))
            .sorted(Comparator.comparing(Method::toString))
            .toList();
    if (named.isEmpty()) {
      throw new ScriptException(
          member.position(),
          Suggestions.unknown("method", name, allowed.stream().map(Method::getName).toList()));
    }
    // In "${date.year}" the getter is meant, and in "${date.year()}" the method of that name.
    boolean called = member.source().content().startsWith("(", member.end());
    Comparator<Method> preferred =
        Comparator.comparing(method -> method.getName().equals(name) != called);
    Comparator<Method> fewestConversions =
        Comparator.comparingLong(method -> conversions(method, arguments));
    for (Method method :
        named.stream().sorted(preferred.thenComparing(fewestConversions)).toList()) {
      Optional<List<Object>> converted = convert(arguments, method);
      if (converted.isPresent()) {
        return invoke(method, receiver, converted.get(), member);
      }
    }
    throw new ScriptException(
        member.position(),
        "the method '%s' does not take the arguments %s".formatted(name, arguments));
  }

  private static List<Method> allowedOn(Object receiver) {
    if (receiver instanceof List) {
      return Stream.of(List.class.getMethods())
          .filter(method -> OF_LISTS.contains(method.getName()))
          .toList();
    }
    if (!RECEIVERS.contains(receiver.getClass())) {
      return List.of();
    }
    return Stream.of(receiver.getClass().getMethods())
        .filter(method ->
            !Modifier.isStatic(method.getModifiers()) && isAllowedResult(method.getReturnType()))
        .toList();
  }

  private static boolean isAllowedResult(Class<?> type) {
    return RECEIVERS.contains(type)
        || type == String[].class
        || (type.isPrimitive() && type != void.class);
  }

  private static long conversions(Method method, List<Object> arguments) {
    Class<?>[] types = method.getParameterTypes();
    return IntStream.range(0, Math.min(types.length, arguments.size()))
        .filter(index -> !types[index].isInstance(arguments.get(index)))
        .count();
  }

  private static Optional<List<Object>> convert(List<Object> arguments, Method method) {
    Class<?>[] types = method.getParameterTypes();
    if (method.isVarArgs() && types.length == 1 && types[0] == Object[].class) {
      return Optional.of(List.of((Object) arguments.toArray()));
    }
    if (types.length != arguments.size()) {
      return Optional.empty();
    }
    List<Object> converted = new ArrayList<>();
    for (int index = 0; index < types.length; index++) {
      convert(arguments.get(index), types[index]).ifPresent(converted::add);
    }
    return converted.size() == types.length ? Optional.of(converted) : Optional.empty();
  }

  private static Optional<?> convert(Object argument, Class<?> type) {
    if (ClassUtils.primitiveToWrapper(type).isInstance(argument)) {
      return Optional.of(argument);
    }
    Optional<BigDecimal> number = Values.asNumber(argument);
    if (type == int.class) {
      return number
          .filter(exact -> exact.compareTo(BigDecimal.valueOf(exact.intValue())) == 0)
          .map(BigDecimal::intValue);
    }
    if (type == long.class) {
      return number
          .filter(exact -> exact.compareTo(BigDecimal.valueOf(exact.longValue())) == 0)
          .map(BigDecimal::longValue);
    }
    return type.isAssignableFrom(String.class) ? number.map(Values::text) : Optional.empty();
  }

  private static Object invoke(
      Method method, Object receiver, List<Object> arguments, Span member) {
    // These two would fill the heap before their result could be measured.
    if (receiver instanceof String text
        && Set.of("repeat", "indent").contains(method.getName())
        && (long) text.length() * (Integer) arguments.get(0) > Pieces.MOST_CHARACTERS) {
      throw Pieces.tooLong(member.position());
    }
    try {
      Object result = method.invoke(receiver, arguments.toArray());
      if (result instanceof String text && text.length() > Pieces.MOST_CHARACTERS) {
        throw Pieces.tooLong(member.position());
      }
      return result instanceof String[] parts ? List.of(parts) : result;
    } catch (ReflectiveOperationException failure) {
      throw new ScriptException(
          member.position(),
          "the method '%s' failed: %s"
              .formatted(member.text(), ExceptionUtils.getRootCause(failure).getMessage()));
    }
  }
}
