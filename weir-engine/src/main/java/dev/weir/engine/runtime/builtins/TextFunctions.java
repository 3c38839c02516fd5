package dev.weir.engine.runtime.builtins;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.engine.runtime.ConversionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.network.util.JavaUtils;
import org.jspecify.annotations.Nullable;

/** The functions on text. */
public final class TextFunctions {
  private static final JsonFactory JSON = new JsonFactory();

  private static final Set<Character.UnicodeBlock> CHINESE_PUNCTUATION =
      Set.of(
          Character.UnicodeBlock.GENERAL_PUNCTUATION,
          Character.UnicodeBlock.CJK_SYMBOLS_AND_PUNCTUATION,
          Character.UnicodeBlock.HALFWIDTH_AND_FULLWIDTH_FORMS,
          Character.UnicodeBlock.CJK_COMPATIBILITY_FORMS,
          Character.UnicodeBlock.VERTICAL_FORMS);

  private TextFunctions() {}

  @SqlFunction(
      call = "json_object_array(json)",
      gives = "the elements of a JSON array, each as it is written; strings lose their quotes")
  public static @Nullable List<@Nullable String> elements(String json) throws IOException {
    try (JsonParser parser = JSON.createParser(json)) {
      JsonToken first = parser.nextToken();
      if (first == null || first == JsonToken.VALUE_NULL) {
        return null;
      }
      List<@Nullable String> elements = new ArrayList<>();
      while (first == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY) {
        elements.add(element(parser, json));
      }
      Inputs.require(
          first == JsonToken.START_ARRAY && parser.nextToken() == null,
          "this is not one JSON array: %s",
          StringUtils.abbreviate(json, 80));
      return elements;
    } catch (JsonProcessingException malformed) {
      throw new ConversionException(
          "this is not JSON: %s".formatted(StringUtils.abbreviate(json, 80)));
    }
  }

  private static @Nullable String element(JsonParser parser, String json) throws IOException {
    if (parser.currentToken().isScalarValue()) {
      return parser.getValueAsString();
    }
    int start = (int) parser.currentTokenLocation().getCharOffset();
    parser.skipChildren();
    return json.substring(start, (int) parser.currentLocation().getCharOffset());
  }

  @SqlFunction(
      call = "keepChinese(text, keepPunctuation, extraCharacters)",
      gives =
          "only the Chinese characters, with Chinese punctuation and an array of others if asked")
  public static String chinese(String text, boolean punctuation, List<@Nullable String> extra) {
    StringBuilder kept = new StringBuilder();
    text.codePoints()
        .filter(point ->
            Character.UnicodeScript.of(point) == Character.UnicodeScript.HAN
                || (punctuation && isChinesePunctuation(point))
                || extra.stream().anyMatch(each -> each != null && each.indexOf(point) >= 0))
        .forEach(kept::appendCodePoint);
    return kept.toString();
  }

  private static boolean isChinesePunctuation(int point) {
    Character.UnicodeBlock block = Character.UnicodeBlock.of(point);
    return block != null
        && CHINESE_PUNCTUATION.contains(block)
        && !Character.isLetterOrDigit(point);
  }

  @SqlFunction(call = "decodeKafka(bytes)", gives = "the bytes as UTF-8 text")
  public static String decoded(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException malformed) {
      throw new ConversionException(
          "these bytes are not UTF-8; decode(bytes, 'GBK') names another encoding");
    }
  }

  @SqlFunction(call = "byteStringAsBytes(size)", gives = "a size such as 3g, in bytes")
  public static long bytes(String size) {
    return JavaUtils.byteStringAsBytes(size);
  }

  @SqlFunction(call = "byteStringAsKb(size)", gives = "a size such as 3g, in whole KiB")
  public static long kibibytes(String size) {
    return JavaUtils.byteStringAsKb(size);
  }

  @SqlFunction(call = "byteStringAsMb(size)", gives = "a size such as 3g, in whole MiB")
  public static long mebibytes(String size) {
    return JavaUtils.byteStringAsMb(size);
  }

  @SqlFunction(call = "byteStringAsGb(size)", gives = "a size such as 3g, in whole GiB")
  public static long gibibytes(String size) {
    return JavaUtils.byteStringAsGb(size);
  }
}
