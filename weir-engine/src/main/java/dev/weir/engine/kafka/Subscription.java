package dev.weir.engine.kafka;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.weir.engine.core.Invocation;
import dev.weir.lang.errors.ScriptException;
import dev.weir.lang.options.Option;
import dev.weir.lang.options.Options;
import dev.weir.lang.text.Position;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The topics that a load reads.
 *
 * @param option Spark's name for this way of choosing them
 * @param topics their names, or one pattern
 */
record Subscription(String option, String value, List<String> topics) {
  private static final String BY_NAME = "subscribe";
  private static final String BY_PATTERN = "subscribePattern";
  private static final String BY_PARTITION = "assign";

  static final List<Option<Subscription>> OPTIONS =
      List.of(
          Option.parsed(
              BY_NAME, "The topics, in place of the path.", "topics", Subscription::named),
          Option.parsed(
              BY_PATTERN,
              "The topics whose names match, in place of the path.",
              "a regular expression",
              text -> new Subscription(BY_PATTERN, text, List.of(Pattern.compile(text).pattern()))),
          Option.parsed(
              BY_PARTITION,
              "Certain partitions, in place of the path.",
              "partitions by topic, such as {\"clicks\":[0,1]}",
              Subscription::assigned));

  static Subscription of(Invocation invocation) {
    Options given = invocation.options();
    Optional<Subscription> path = Optional.of(named(invocation.path().text()));
    List<Subscription> ways =
        Stream.concat(Stream.of(path), OPTIONS.stream().map(given::find))
            .flatMap(Optional::stream)
            .filter(way -> !way.topics.isEmpty())
            .distinct()
            .toList();
    if (ways.size() != 1) {
      throw new ScriptException(
          invocation.path().position(),
          "name the topics once: in the path, or by subscribe, subscribePattern or assign");
    }
    return ways.get(0);
  }

  private static Subscription named(String list) {
    return new Subscription(
        BY_NAME, list, Splitter.on(',').trimResults().omitEmptyStrings().splitToList(list));
  }

  private static Subscription assigned(String json) {
    try {
      List<String> topics = ImmutableList.copyOf(new ObjectMapper().readTree(json).fieldNames());
      Preconditions.checkArgument(!topics.isEmpty());
      return new Subscription(BY_PARTITION, json, topics);
    } catch (JsonProcessingException malformed) {
      throw new IllegalArgumentException(malformed);
    }
  }

  /** Returns the topics' names, and refuses a name or pattern that fits none. */
  List<String> findAt(Brokers brokers, Position place) {
    Set<String> known = brokers.topics();
    List<String> found =
        known.stream()
            .filter(name -> option.equals(BY_PATTERN) ? name.matches(value) : topics.contains(name))
            .toList();
    for (String topic : topics) {
      if (option.equals(BY_PATTERN) ? found.isEmpty() : !found.contains(topic)) {
        throw brokers.unknownTopic(topic, place, known);
      }
    }
    return found;
  }
}
