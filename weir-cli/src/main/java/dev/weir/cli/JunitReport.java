package dev.weir.cli;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * Writes JUnit's XML: a suite for each script, with a case for each assertion and one for the
 * script itself.
 */
final class JunitReport {
  /** XML has no way to hold these, not even escaped. */
  private static final Pattern NOT_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  private final XMLStreamWriter xml;

  private JunitReport(XMLStreamWriter xml) {
    this.xml = xml;
  }

  static void write(List<TestedScript> scripts, Writer out) throws IOException {
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      xml.writeStartDocument("UTF-8", "1.0");
      JunitReport report = new JunitReport(xml);
      report.open("testsuites");
      for (TestedScript script : scripts) {
        report.suite(script);
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.flush();
    } catch (XMLStreamException failure) {
      throw new IOException(failure);
    }
  }

  private void suite(TestedScript script) throws XMLStreamException {
    open("testsuite");
    attribute("name", script.name());
    attribute("tests", script.checks().size() + 1);
    attribute("failures", script.failedChecks());
    attribute("errors", script.error().isPresent() ? 1 : 0);
    attribute("time", BigDecimal.valueOf(script.took().toMillis(), 3));
    for (TestedScript.Check check : script.checks()) {
      testCase(script, check.name(), "failure", check.failure());
    }
    testCase(script, "has no error", "error", script.error());
    if (!script.notes().isEmpty()) {
      open("system-err");
      close(String.join("\n", script.notes()));
    }
    close("\n");
  }

  private void testCase(
      TestedScript script, String name, String kind, Optional<TestedScript.Problem> problem)
      throws XMLStreamException {
    open("testcase");
    attribute("classname", script.name());
    attribute("name", name);
    if (problem.isPresent()) {
      open(kind);
      attribute("message", problem.get().summary());
      close(problem.get().text());
    }
    close("");
  }

  private void open(String element) throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement(element);
  }

  private void attribute(String name, Object value) throws XMLStreamException {
    xml.writeAttribute(name, legal(value.toString()));
  }

  private void close(String content) throws XMLStreamException {
    xml.writeCharacters(legal(content));
    xml.writeEndElement();
  }

  private static String legal(String text) {
    return NOT_XML.matcher(text).replaceAll("\uFFFD");
  }
}
