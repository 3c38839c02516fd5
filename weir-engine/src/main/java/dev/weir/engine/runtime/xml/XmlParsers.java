package dev.weir.engine.runtime.xml;

import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;

/** Sets up the XML parser, for documents and for the parts of workbooks. */
public final class XmlParsers {
  private XmlParsers() {}

  /** Returns a factory whose parsers expand no entity, and so open nothing but their own input. */
  public static XMLInputFactory closedFactory() {
    XMLInputFactory factory = XMLInputFactory.newFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_COALESCING, true);
    return factory;
  }

  /** Returns the parser's message without the location that it appends. */
  public static String reasonOf(XMLStreamException malformed) {
    return String.valueOf(malformed.getMessage())
        .replaceAll("(?s)\\s*at \\[row,col.*", "")
        .replace('\n', ' ');
  }
}
