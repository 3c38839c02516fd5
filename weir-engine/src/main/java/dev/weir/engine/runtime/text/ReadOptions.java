package dev.weir.engine.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.runtime.FastPaths;
import dev.weir.engine.runtime.Scala;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.csv.CSVOptions;

/**
 * The options of a text format that Weir reads itself, beside those that it hands to Spark.
 *
 * @param fastPaths whether usual records may be read straight from their bytes
 */
public record ReadOptions(TreeMap<String, String> values, String timeZone, boolean fastPaths)
    implements Serializable {
  /** Holds the number of columns if the script states the schema, which need not match a header. */
  public static final String SCHEMA_GIVEN = "weir.schemaGiven";

  /** Set by a stream that has a {@link SidePath}. */
  public static final String SIDE_PATH = "weir.sidePath";

  public static final String LENIENT_ADVICE =
      "mode=\"DROPMALFORMED\" skips such rows, and mode=\"PERMISSIVE\" keeps them with nulls";

  /** Takes the switch for fast paths from the session, which executors cannot see. */
  public static ReadOptions of(Map<String, String> values, String timeZone) {
    return of(values, timeZone, FastPaths.areOn());
  }

  public static ReadOptions of(Map<String, String> values, String timeZone, boolean fastPaths) {
    TreeMap<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(values);
    return new ReadOptions(anyCase, timeZone, fastPaths);
  }

  public Optional<String> find(String... names) {
    return Stream.of(names).map(values::get).filter(Objects::nonNull).findFirst();
  }

  public Optional<Integer> findCount(String name) {
    return find(name).map(count -> Integer.valueOf(count.strip()));
  }

  public Charset charset() {
    return find("encoding", "charset").map(Charset::forName).orElse(UTF_8);
  }

  public boolean hasHeader() {
    return isSet("header");
  }

  public boolean isSet(String flag) {
    return find(flag).map(Boolean::parseBoolean).orElse(false);
  }

  public boolean isStrict() {
    return find("mode").orElse("FAILFAST").equalsIgnoreCase("FAILFAST");
  }

  public boolean diverts() {
    return find(SIDE_PATH).isPresent();
  }

  public boolean dropsMalformed() {
    return find("mode").orElse("").equalsIgnoreCase("DROPMALFORMED");
  }

  public String corruptColumn() {
    return find("columnNameOfCorruptRecord").orElse("_corrupt_record");
  }

  /** Returns the options for Spark's parsers, which are given text that is already decoded. */
  public scala.collection.immutable.Map<String, String> forSpark() {
    Map<String, String> decoded = new TreeMap<>(values);
    decoded.remove("encoding");
    decoded.remove("charset");
    return Scala.map(decoded);
  }

  public CSVOptions forSparksCsv() {
    return new CSVOptions(forSpark(), false, timeZone, corruptColumn());
  }

  public ReadOptions withDefaults(Map<String, String> defaults) {
    ReadOptions merged = of(defaults, timeZone, fastPaths);
    merged.values.putAll(values);
    return merged;
  }
}
