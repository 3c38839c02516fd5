package dev.weir.engine.runtime.excel;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Text as a workbook stores it, where {@code _x000D_} stands for a character that XML lacks. */
public final class CellText {
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern TO_ESCAPE =
      Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4}_)");

  private CellText() {}

  /** Without this, POI writes a question mark for such a character. */
  public static String escape(String text) {
    return text.chars()
            .anyMatch(character -> character < ' ' || character == '_' || character >= '\uFFFE')
        ? TO_ESCAPE
            .matcher(text)
            .replaceAll(found -> "_x%04X_".formatted((int) found.group().charAt(0)))
        : text;
  }

  static String unescape(String stored) {
    return stored.contains("_x")
        ? ESCAPE
            .matcher(stored)
            .replaceAll(found ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(found.group(1), 16))))
        : stored;
  }

  /** Reads the element that the parser is at: its runs of text, without their phonetic guides. */
  static String read(XMLStreamReader xml) throws XMLStreamException {
    String text = "";
    boolean phonetic = false;
    for (int depth = 1; depth > 0; ) {
      int event = xml.next();
      if (event == XMLStreamConstants.END_ELEMENT) {
        depth--;
        phonetic &= !xml.getLocalName().equals("rPh");
      } else if (event == XMLStreamConstants.START_ELEMENT
          && xml.getLocalName().equals("t")
          && !phonetic) {
        text = text.concat(xml.getElementText());
      } else if (event == XMLStreamConstants.START_ELEMENT) {
        depth++;
        phonetic |= xml.getLocalName().equals("rPh");
      }
    }
    return unescape(text);
  }
}
