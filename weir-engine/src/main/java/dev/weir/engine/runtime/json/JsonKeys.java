package dev.weir.engine.runtime.json;

import static dev.weir.engine.runtime.json.JsonBytes.DECLINED;
import static dev.weir.engine.runtime.json.JsonBytes.blanks;

import dev.weir.engine.runtime.bytes.ByteWords;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Reads one kind of object from {@link JsonBytes}. Records mostly list their keys in one order, so
 * a key is first compared, with its quotes and colon, to the two that came next most lately.
 */
final class JsonKeys {
  /** Keys can be data, as in a map, so only this many are learnt. */
  private static final int MOST_LEARNT = 5000;

  private static final class Key {
    final JsonBytes.@Nullable Taker taker;
    final byte[] spelling;
    final int length;

    /** The first two words of the spelling, and the parts of them that it fills. */
    final long first;

    final long second;
    final long firstMask;
    final long secondMask;
    Key next = this;
    Key otherNext = this;

    Key(byte[] written, JsonBytes.@Nullable Taker taker) {
      this.taker = taker;
      this.length = written.length;
      this.spelling = Arrays.copyOf(written, length + 2 * Long.BYTES);
      this.first = ByteWords.at(spelling, 0);
      this.second = ByteWords.at(spelling, Long.BYTES);
      this.firstMask = maskOf(length);
      this.secondMask = maskOf(Math.max(0, length - Long.BYTES));
    }

    private static long maskOf(int bytes) {
      return bytes >= Long.BYTES ? -1 : (1L << (bytes * Byte.SIZE)) - 1;
    }

    boolean isAt(byte[] bytes, int at) {
      return (ByteWords.at(bytes, at) & firstMask) == first
          && (ByteWords.at(bytes, at + Long.BYTES) & secondMask) == second
          && (length <= 2 * Long.BYTES
              || (at + length <= bytes.length
                  && Arrays.equals(spelling, 0, length, bytes, at, at + length)));
    }
  }

  private final Function<String, JsonBytes.@Nullable Taker> takerOf;
  private final Map<UTF8String, Key> bySpelling = new HashMap<>();
  private final Key start;
  private long objects;

  /**
   * Starts with no key learnt.
   *
   * @param takerOf gives null for a name whose values are not wanted
   */
  JsonKeys(Function<String, JsonBytes.@Nullable Taker> takerOf) {
    this.takerOf = takerOf;
    // It matches nothing, since a key is expected only where a quote stands.
    this.start = new Key(new byte[] {'{'}, null);
  }

  /** Gives each wanted value to its taker. It declines an object that has one twice. */
  int object(byte[] bytes, int from) {
    int at = blanks(bytes, from + 1);
    if (bytes[at] == '}') {
      return at + 1;
    }
    long object = ++objects;
    Key key = start;
    while (bytes[at] == '"') {
      key = key.next.isAt(bytes, at) ? key.next : unexpected(key, bytes, at);
      if (key == null) {
        break;
      }
      at = blanks(bytes, at + key.length);
      JsonBytes.Taker taker = key.taker;
      if (taker == null) {
        at = JsonBytes.value(bytes, at);
      } else {
        at = taker.latestObject == object ? DECLINED : taker.take(bytes, at);
        taker.latestObject = object;
      }
      if (at < 0) {
        break;
      }
      at = blanks(bytes, at);
      if (bytes[at] != ',') {
        return bytes[at] == '}' ? at + 1 : DECLINED;
      }
      at = blanks(bytes, at + 1);
    }
    return DECLINED;
  }

  private @Nullable Key unexpected(Key previous, byte[] bytes, int at) {
    Key key = previous.otherNext.isAt(bytes, at) ? previous.otherNext : lookUp(bytes, at);
    if (key != null && bySpelling.size() < MOST_LEARNT) {
      previous.otherNext = previous.next;
      previous.next = key;
    }
    return key;
  }

  private @Nullable Key lookUp(byte[] bytes, int at) {
    int end = JsonBytes.key(bytes, at);
    if (end < 0) {
      return null;
    }
    Key key = bySpelling.get(UTF8String.fromBytes(bytes, at, end - at));
    if (key == null) {
      byte[] written = Arrays.copyOfRange(bytes, at, end);
      UTF8String name = JsonBytes.unescaped(bytes, at + 1, JsonBytes.restOfText(bytes, at + 1) - 1);
      key = new Key(written, takerOf.apply(name.toString()));
      if (bySpelling.size() < MOST_LEARNT) {
        bySpelling.put(UTF8String.fromBytes(written), key);
      }
    }
    return key;
  }
}
