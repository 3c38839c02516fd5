package dev.weir.engine.runtime.json;

import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextFiles;
import dev.weir.engine.runtime.text.TextReader;

/** The source of JSON files. */
public final class JsonFiles extends TextFiles {
  @Override
  public TextReader reader(ReadOptions options) {
    return new JsonReader(options);
  }
}
