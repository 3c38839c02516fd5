package dev.weir.lang.results;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads a row's JSON into the text of its cells. */
public final class Cells {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private Cells() {}

  /** A null is empty, and an array, map or struct stays JSON. */
  public static List<Optional<String>> of(String row) throws IOException {
    List<Optional<String>> cells = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(row)) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        JsonToken value = parser.nextToken();
        if (value.isStructStart()) {
          int start = (int) parser.currentTokenLocation().getCharOffset();
          parser.skipChildren();
          cells.add(
              Optional.of(row.substring(start, (int) parser.currentLocation().getCharOffset())));
        } else {
          cells.add(
              value == JsonToken.VALUE_NULL ? Optional.empty() : Optional.of(parser.getText()));
        }
      }
    }
    return cells;
  }
}
