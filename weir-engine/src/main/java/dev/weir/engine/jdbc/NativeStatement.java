package dev.weir.engine.jdbc;

import dev.weir.engine.core.Invocation;
import dev.weir.engine.runtime.jdbc.DatabaseException;
import dev.weir.engine.runtime.jdbc.Link;
import dev.weir.lang.errors.Diagnostic;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.text.Rendered;
import java.sql.SQLException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One of a series of options, such as {@code driver-statement-0}, that hold a database's SQL. */
record NativeStatement(String option, Rendered sql) {
  static final String DRIVER_PREFIX = "driver-statement-";

  /**
   * Returns a series in the order of its numbers. Options named in {@code others} are not of it.
   */
  static List<NativeStatement> series(Invocation invocation, String prefix, Option<?>... others) {
    SortedMap<Integer, NativeStatement> byNumber = new TreeMap<>();
    for (String name : invocation.options().asText().keySet()) {
      if (!StringUtils.startsWithIgnoreCase(name, prefix)
          || Stream.of(others).map(Option::name).anyMatch(name::equalsIgnoreCase)) {
        continue;
      }
      Rendered sql = invocation.required(Option.text(name, ""));
      String number = name.substring(prefix.length());
      if (!number.matches("\\d{1,9}")
          || byNumber.put(Integer.valueOf(number), new NativeStatement(name, sql)) != null) {
        throw new ScriptException(
            sql.position(),
            "the option '%s' must end in a number of its own, as %s0 does".formatted(name, prefix));
      }
    }
    return List.copyOf(byNumber.values());
  }

  /** Returns the number of rows that it changed. */
  int run(Link link) {
    try {
      return link.execute(sql.text());
    } catch (SQLException failure) {
      throw failed(failure);
    }
  }

  ScriptException failed(SQLException failure) {
    DatabaseException explained = new DatabaseException(option + " failed", failure);
    return new ScriptException(
        List.of(new Diagnostic(sql.position(), String.valueOf(explained.getMessage()))), explained);
  }
}
