package dev.weir.engine.runtime.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.engine.runtime.bytes.ByteWords;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.IOException;
import java.io.InputStream;

/** Tells from the start of some JSON whether it is one document, or has a record on each line. */
final class JsonHead {
  private static final int HEAD_BYTES = 64 << 10;
  private static final int LONGEST_LITERAL = "-Infinity".length();

  private JsonHead() {}

  /**
   * A record that spans lines makes a document, unless it is only a line that was cut short and
   * seems to run on into the next.
   */
  static boolean startsAsDocument(TextInput input, ReadOptions options, JsonFactory factory)
      throws IOException {
    byte[] start;
    try (InputStream in = input.openAsUtf8(options.charset())) {
      start = in.readNBytes(HEAD_BYTES);
    }
    if (JsonDecoder.readsBytes(options) && isPlainlyLines(start)) {
      return false;
    }
    boolean spansLines = false;
    try (JsonParser head = factory.createParser(start)) {
      int opened = 0;
      for (JsonToken token = head.nextToken(); token != null; token = head.nextToken()) {
        JsonStreamContext context = head.getParsingContext();
        if (token.isStructStart() && context.getParent().inRoot()) {
          opened = head.currentTokenLocation().getLineNr();
          if (token == JsonToken.START_ARRAY) {
            return true;
          }
        } else if (head.currentTokenLocation().getLineNr() != opened
            && (token.isStructEnd() || !context.inRoot())) {
          spansLines = true;
          boolean braceStandsAlone =
              token == JsonToken.FIELD_NAME
                  && context.getNestingDepth() == 1
                  && context.getEntryCount() == 1;
          if (braceStandsAlone || context.inRoot()) {
            return true;
          }
        }
      }
      return false;
    } catch (JsonProcessingException malformedOrCutOff) {
      JsonLocation place = malformedOrCutOff.getLocation();
      return spansLines && place != null && place.getByteOffset() >= HEAD_BYTES - LONGEST_LITERAL;
    }
  }

  /** Tells whether each line is one object, but for a last one that nothing follows. */
  private static boolean isPlainlyLines(byte[] start) {
    byte[] text = ByteWords.padded(start, new byte[0]);
    int last = start.length;
    while (last > 0 && text[last - 1] != '\n' && text[last - 1] != '\r') {
      last--;
    }
    int at = 0;
    while (at >= 0 && at < last && text[at] == '{') {
      at = JsonBytes.value(text, at);
      at = at < 0 ? at : JsonBytes.lineEnd(text, at);
    }
    if (at < last) {
      return false;
    }
    int end = text[last] == '{' ? JsonBytes.value(text, last) : last;
    return end < 0 || end == start.length;
  }
}
