package dev.weir.engine.runtime.xml;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLEventReader;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.events.XMLEvent;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.catalyst.xml.StaxXMLRecordReader;
import org.apache.spark.sql.catalyst.xml.StaxXmlParserUtils;
import org.apache.spark.sql.catalyst.xml.XmlOptions;
import org.jspecify.annotations.Nullable;

/**
 * Steps from row to row of an XML file, in the place of Spark's own reader, which takes a file that
 * was cut off for a complete one, ignores the stated encoding, and knows no lines.
 */
final class XmlRows extends StaxXMLRecordReader {
  private static final int MOST_TAGS_LISTED = 12;

  private final TextInput input;
  private final Charset charset;
  private final Closeable source;
  private final @Nullable XMLEventReader events;
  private final Set<String> otherTags = new LinkedHashSet<>();
  private boolean otherTagRepeats;
  private Consumer<XMLEvent> watcher = event -> {};
  private long line;
  private @Nullable RuntimeException failure;

  XmlRows(TextInput input, ReadOptions options, XmlOptions spark) {
    super(InputStream::nullInputStream, spark);
    this.input = input;
    this.charset = options.charset();
    XMLInputFactory factory = XmlParsers.closedFactory();
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    try {
      if (isEmpty(input)) {
        this.source = Reader.nullReader();
        this.events = null;
      } else if (options.find("encoding", "charset").isPresent()) {
        Reader text = input.openText(charset);
        this.source = text;
        this.events = factory.createXMLEventReader(text);
      } else {
        InputStream bytes = input.open();
        this.source = bytes;
        this.events = factory.createXMLEventReader(bytes);
      }
    } catch (IOException unreadable) {
      throw input.unreadable(unreadable, charset);
    } catch (XMLStreamException malformed) {
      throw explain(malformed);
    }
  }

  private static boolean isEmpty(TextInput input) throws IOException {
    try (InputStream in = input.open()) {
      return in.read() < 0;
    }
  }

  String nameOf(QName name) {
    return StaxXmlParserUtils.getName(name, options());
  }

  /** Moves up to the next row's opening tag. Asking again does not move on. */
  @Override
  public boolean skipToNextRecord() {
    while (events != null && !peek().isEndDocument()) {
      XMLEvent next = peek();
      if (next.isStartElement()) {
        String tag = nameOf(next.asStartElement().getName());
        if (tag.equals(options().rowTag())) {
          line = next.getLocation().getLineNumber();
          return true;
        }
        otherTagRepeats |= otherTags.size() < MOST_TAGS_LISTED && !otherTags.add(tag);
      }
      take();
    }
    close();
    if (line == 0 && otherTagRepeats) {
      throw noRows();
    }
    return false;
  }

  /** Tells whether the file has no row, although there is more in it than its root. */
  boolean missesItsContent() {
    return line == 0 && otherTags.size() > 1;
  }

  BadDataException noRows() {
    return input.badPart(
        "",
        "there is no <%s> element, but there are %s"
            .formatted(options().rowTag(), String.join(", ", otherTags)),
        "rowTag names the element that is a row");
  }

  /** Returns the place of the latest row. */
  Place place() {
    TextInput file = input;
    long start = line;
    return (reason, advice) -> file.badLine(start, reason, advice);
  }

  @Override
  public XMLEvent peek() {
    requireSound();
    try {
      XMLEventReader reader = requireNonNull(events);
      while (isAside(reader.peek())) {
        reader.nextEvent();
      }
      return reader.peek();
    } catch (XMLStreamException malformed) {
      throw explain(malformed);
    }
  }

  private static boolean isAside(XMLEvent event) {
    return event.isProcessingInstruction()
        || event.getEventType() == XMLEvent.COMMENT
        || event.getEventType() == XMLEvent.DTD;
  }

  /** Shows someone the events of the rows, as they are taken. */
  void watchedBy(Consumer<XMLEvent> rowWatcher) {
    watcher = rowWatcher;
  }

  @Override
  public XMLEvent nextEvent() {
    XMLEvent event = take();
    watcher.accept(event);
    return event;
  }

  private XMLEvent take() {
    peek();
    try {
      return requireNonNull(events).nextEvent();
    } catch (XMLStreamException malformed) {
      throw explain(malformed);
    }
  }

  @Override
  public Object next() {
    return nextEvent();
  }

  @Override
  public boolean hasNext() {
    return events != null && events.hasNext();
  }

  /** Spark's parser catches a failure and reads on, so the first one is kept and thrown again. */
  void requireSound() {
    if (failure != null) {
      throw failure;
    }
  }

  private RuntimeException explain(XMLStreamException malformed) {
    Throwable cause = ExceptionUtils.getRootCause(malformed);
    if (cause instanceof CharConversionException || cause instanceof CharacterCodingException) {
      failure = input.unreadable(new CharacterCodingException(), charset);
    } else if (cause instanceof IOException unreadable) {
      failure = input.unreadable(unreadable, charset);
    } else {
      String reason = XmlParsers.reasonOf(malformed);
      failure =
          input.badLine(
              malformed.getLocation() == null ? 1 : malformed.getLocation().getLineNumber(),
              "malformed XML: " + reason,
              reason.contains("entity")
                  ? "entities that a DTD declares are not read, and a plain & is written &amp;"
                  : "");
    }
    return failure;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(source);
  }
}
