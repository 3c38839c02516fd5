package dev.weir.engine.runtime.builtins;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions on arrays. */
public final class ArrayFunctions {
  private ArrayFunctions() {}

  @SqlFunction(call = "array_concat(arrays)", gives = "the strings of several arrays, in one")
  public static @Nullable List<@Nullable String> strings(
      List<@Nullable List<@Nullable String>> arrays) {
    return flatten(arrays);
  }

  @SqlFunction(
      call = "array_number_concat(arrays)",
      gives = "the numbers of several arrays, in one array of doubles")
  public static @Nullable List<@Nullable Double> numbers(
      List<@Nullable List<@Nullable Double>> arrays) {
    return flatten(arrays);
  }

  private static <T extends @Nullable Object> @Nullable List<T> flatten(
      List<@Nullable List<T>> arrays) {
    if (Inputs.holdsNull(arrays)) {
      return null;
    }
    List<T> all = new ArrayList<>();
    arrays.forEach(array -> all.addAll(requireNonNull(array)));
    return all;
  }

  @SqlFunction(
      call = "array_intersect(a, b)",
      gives =
          "the strings of a that b has too, as often as both have them; other arrays go to Spark's function")
  public static List<@Nullable String> intersect(
      List<@Nullable String> first, List<@Nullable String> second) {
    Multiset<@Nullable String> left = HashMultiset.create(second);
    List<@Nullable String> both = new ArrayList<>();
    for (String item : first) {
      if (left.remove(item)) {
        both.add(item);
      }
    }
    return both;
  }

  @SqlFunction(call = "array_index(array, text)", gives = "where the text first is, from 0, or -1")
  public static int index(List<@Nullable String> array, String text) {
    return array.indexOf(text);
  }

  @SqlFunction(
      call = "array_slice(array, from, to)",
      gives = "the strings from one index up to before another; -1 is the end")
  public static List<@Nullable String> slice(List<@Nullable String> array, int from, int to) {
    Inputs.require(from >= 0 && to >= -1, "a slice cannot go from %s to %s", from, to);
    int end = to == -1 ? array.size() : Math.min(to, array.size());
    return array.subList(Math.min(from, end), end);
  }

  @SqlFunction(
      call = "padding_int_array(array, length, fill)",
      gives = "the array cut to that length, or filled up on the right")
  public static List<@Nullable Integer> padded(
      List<@Nullable Integer> array, int length, int fill) {
    List<@Nullable Integer> padded =
        new ArrayList<>(array.subList(0, Math.min(Inputs.size(length), array.size())));
    padded.addAll(Collections.nCopies(length - padded.size(), fill));
    return padded;
  }

  @SqlFunction(call = "ngram(words, n)", gives = "each run of n words, joined by spaces")
  public static @Nullable List<String> ngram(List<@Nullable String> words, int length) {
    Inputs.require(length > 0, "a run has at least one word, not %s", length);
    return Inputs.holdsNull(words)
        ? null
        : IntStream.rangeClosed(0, words.size() - length)
            .mapToObj(start -> String.join(" ", words.subList(start, start + length)))
            .toList();
  }

  @SqlFunction(call = "mkString(separator, array)", gives = "the strings, joined")
  public static @Nullable String joined(String separator, List<@Nullable String> array) {
    return Inputs.holdsNull(array) ? null : String.join(separator, array);
  }
}
