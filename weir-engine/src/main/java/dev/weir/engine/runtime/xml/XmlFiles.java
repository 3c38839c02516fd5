package dev.weir.engine.runtime.xml;

import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextFiles;
import dev.weir.engine.runtime.text.TextReader;

/** The source of XML files. */
public final class XmlFiles extends TextFiles {
  @Override
  public TextReader reader(ReadOptions options) {
    return new XmlReader(options);
  }
}
