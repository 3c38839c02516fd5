package dev.weir.engine.runtime.excel;

import dev.weir.engine.runtime.grid.Cells;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The rows of a sheet in an .xlsx workbook. */
final class XmlSheet implements Book.Rows {

  private final InputStream part;
  private final XMLStreamReader xml;
  private final XmlBook book;
  private final List<NumberStyle> styles;
  private int row;

  XmlSheet(InputStream part, XMLStreamReader xml, XmlBook book, List<NumberStyle> styles) {
    this.part = part;
    this.xml = xml;
    this.book = book;
    this.styles = styles;
  }

  @Override
  public int next(Book.CellSink cells) throws IOException {
    try {
      do {
        if (!XmlBook.nextElement(xml)) {
          return END;
        }
      } while (!xml.getLocalName().equals("row"));
      String number = xml.getAttributeValue(null, "r");
      row = number == null ? row + 1 : Integer.parseInt(number);
      int column = -1;
      while (xml.nextTag() == XMLStreamConstants.START_ELEMENT) {
        if (xml.getLocalName().equals("c")) {
          column = readCell(column + 1, cells);
        } else {
          skipElement();
        }
      }
      return row;
    } catch (XMLStreamException | IllegalArgumentException | IndexOutOfBoundsException failure) {
      throw WorkbookException.damaged(failure);
    }
  }

  /** Returns the cell's column, which is the next one unless it states another. */
  private int readCell(int nextColumn, Book.CellSink cells) throws XMLStreamException {
    int column = nextColumn;
    int style = 0;
    String type = "n";
    for (int attribute = 0; attribute < xml.getAttributeCount(); attribute++) {
      switch (xml.getAttributeLocalName(attribute)) {
        case "r" -> column = Address.columnOf(xml.getAttributeValue(attribute));
        case "s" -> style = Integer.parseInt(xml.getAttributeValue(attribute));
        case "t" -> type = xml.getAttributeValue(attribute);
        default -> {}
      }
    }
    if (column < nextColumn || column >= Address.MOST_COLUMNS) {
      throw new XMLStreamException("the cells of row " + row + " are out of order");
    }
    String value = "";
    String formula = null;
    while (xml.nextTag() == XMLStreamConstants.START_ELEMENT) {
      switch (xml.getLocalName()) {
        case "v" -> value = xml.getElementText();
        case "f" -> formula = xml.getElementText();
        case "is" -> {
          value = CellText.read(xml);
          if (value.isBlank()) {
            cells.markDeliberate();
          }
        }
        default -> skipElement();
      }
    }
    if (type.equals("inlineStr") || type.equals("str")) {
      cells.add(
          column, type.equals("str") ? CellText.unescape(value) : value, Cells.Kind.WRITTEN, style);
    } else if (!value.isEmpty()) {
      addValue(column, type, value, formula != null, style, cells);
    } else if (formula == null) {
      cells.add(column, "", Cells.Kind.ABSENT, style);
    } else {
      cells.add(
          column,
          "the formula ="
              + formula
              + " but not its result, which a spreadsheet program adds when it saves the file",
          Cells.Kind.UNREADABLE,
          style);
    }
    return column;
  }

  private void addValue(
      int column, String type, String value, boolean isComputed, int style, Book.CellSink cells)
      throws XMLStreamException {
    switch (type) {
      case "s" ->
          cells.add(column, book.sharedText(Integer.parseInt(value)), Cells.Kind.WRITTEN, style);
      case "b" ->
          cells.add(
              column,
              String.valueOf(value.equals("1") || value.equals("true")),
              Cells.Kind.STORED,
              style);
      case "n" ->
          cells.add(
              column,
              (style < styles.size() ? styles.get(style) : NumberStyle.GENERAL)
                  .text(value, isComputed),
              Cells.Kind.STORED,
              style);
      default -> cells.add(column, value, Cells.Kind.STORED, style);
    }
  }

  private void skipElement() throws XMLStreamException {
    for (int depth = 1; depth > 0; ) {
      int event = xml.next();
      depth +=
          event == XMLStreamConstants.START_ELEMENT
              ? 1
              : event == XMLStreamConstants.END_ELEMENT ? -1 : 0;
    }
  }

  @Override
  public void close() throws IOException {
    part.close();
  }
}
