package dev.weir.engine.runtime.excel;

import com.google.common.base.Suppliers;
import dev.weir.engine.runtime.Rows;
import dev.weir.engine.runtime.xml.XmlParsers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.lang3.StringUtils;
import org.apache.poi.openxml4j.exceptions.OpenXML4JException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.xssf.eventusermodel.XSSFReader;
import org.apache.poi.xssf.model.StylesTable;
import org.apache.poi.xssf.usermodel.XSSFColor;
import org.apache.poi.xssf.usermodel.XSSFRelation;

/**
 * An .xlsx workbook. POI finds its parts, and they are read as streams: POI's own model of a sheet
 * takes fifty times the file's size, and its streaming reader rounds numbers to their format.
 */
final class XmlBook implements Book {
  private final XMLInputFactory parsers = XmlParsers.closedFactory();
  private final OPCPackage parts;
  private final XSSFReader reader;
  private final List<Sheet> sheets = new ArrayList<>();
  private final Map<String, String> partOfSheet = new HashMap<>();
  private final Map<Integer, String> formats = new HashMap<>();
  private final List<Integer> formatOfStyle = new ArrayList<>();
  private final Supplier<Optional<StylesTable>> fills = Suppliers.memoize(this::readFills);
  private final List<String> sharedTexts = new ArrayList<>();
  private final Optional<XMLStreamReader> unreadTexts;
  private boolean from1904;

  XmlBook(Archive archive) throws IOException {
    try {
      this.parts = OPCPackage.open(archive);
      this.reader = new XSSFReader(parts, true);
      readSheetList(parsers.createXMLStreamReader(reader.getWorkbookData()));
      Optional<XMLStreamReader> styles = open(XSSFRelation.STYLES);
      if (styles.isPresent()) {
        readStyles(styles.get());
      }
      this.unreadTexts = open(XSSFRelation.SHARED_STRINGS);
    } catch (OpenXML4JException | XMLStreamException failure) {
      throw WorkbookException.damaged(failure);
    }
  }

  private Optional<XMLStreamReader> open(XSSFRelation kind) throws IOException, XMLStreamException {
    List<PackagePart> found = parts.getPartsByContentType(kind.getContentType());
    return found.isEmpty()
        ? Optional.empty()
        : Optional.of(parsers.createXMLStreamReader(found.get(0).getInputStream()));
  }

  /** Moves to the next opening tag, and tells whether there is one. */
  static boolean nextElement(XMLStreamReader xml) throws XMLStreamException {
    while (xml.hasNext()) {
      if (xml.next() == XMLStreamConstants.START_ELEMENT) {
        return true;
      }
    }
    return false;
  }

  private void readSheetList(XMLStreamReader xml) throws XMLStreamException {
    while (nextElement(xml)) {
      if (xml.getLocalName().equals("workbookPr")) {
        from1904 |= StringUtils.equalsAny(xml.getAttributeValue(null, "date1904"), "1", "true");
      } else if (xml.getLocalName().equals("sheet")) {
        String name = CellText.unescape(xml.getAttributeValue(null, "name"));
        String state = xml.getAttributeValue(null, "state");
        sheets.add(new Sheet(name, state == null || state.equals("visible")));
        partOfSheet.put(name, xml.getAttributeValue(null, "id"));
      }
    }
  }

  private void readStyles(XMLStreamReader xml) throws XMLStreamException {
    String section = "";
    while (nextElement(xml)) {
      String tag = xml.getLocalName();
      String format = xml.getAttributeValue(null, "numFmtId");
      if (StringUtils.equalsAny(tag, "numFmts", "cellStyleXfs", "cellXfs", "dxfs")) {
        section = tag;
      } else if (section.equals("numFmts") && tag.equals("numFmt")) {
        formats.put(Integer.valueOf(format), xml.getAttributeValue(null, "formatCode"));
      } else if (section.equals("cellXfs") && tag.equals("xf")) {
        formatOfStyle.add(format == null ? 0 : Integer.parseInt(format));
      }
    }
  }

  /** The table of texts is read only as far as the cells so far need it. */
  String sharedText(int index) throws XMLStreamException {
    while (index >= sharedTexts.size()
        && unreadTexts.isPresent()
        && nextElement(unreadTexts.get())) {
      if (unreadTexts.get().getLocalName().equals("si")) {
        sharedTexts.add(CellText.read(unreadTexts.get()));
      }
    }
    return sharedTexts.get(index);
  }

  @Override
  public List<Sheet> sheets() {
    return sheets;
  }

  @Override
  public Rows rows(String sheet, NumberStyle.Padding padding) throws IOException {
    List<NumberStyle> styles =
        formatOfStyle.stream()
            .map(id ->
                NumberStyle.of(
                    id,
                    formats.getOrDefault(id, BuiltinFormats.getBuiltinFormat(id)),
                    from1904,
                    padding))
            .toList();
    try {
      InputStream part = reader.getSheet(partOfSheet.get(sheet));
      return new XmlSheet(part, parsers.createXMLStreamReader(part), this, styles);
    } catch (OpenXML4JException | XMLStreamException | IllegalArgumentException failure) {
      throw WorkbookException.damaged(failure);
    }
  }

  private Optional<StylesTable> readFills() {
    try {
      return Optional.ofNullable(reader.getStylesTable());
    } catch (IOException | OpenXML4JException failure) {
      throw new UncheckedIOException(WorkbookException.damaged(failure));
    }
  }

  @Override
  public String colorOf(int style) {
    return fills
        .get()
        .map(table -> table.getStyleAt(style))
        .map(found -> found.getFillForegroundColorColor())
        .map(XSSFColor::getARGBHex)
        .orElse("");
  }

  @Override
  public void close() {
    parts.revert();
  }
}
