package dev.weir.engine.runtime.xml;

import dev.weir.engine.runtime.grid.Cells;
import dev.weir.engine.runtime.grid.ColumnSurvey;
import dev.weir.engine.runtime.grid.Conventions;
import dev.weir.engine.runtime.text.BadDataException;
import dev.weir.engine.runtime.text.Place;
import dev.weir.engine.runtime.text.TextReader;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.events.Attribute;
import javax.xml.stream.events.StartElement;
import javax.xml.stream.events.XMLEvent;
import org.apache.spark.sql.catalyst.xml.XmlOptions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Everything seen in one kind of element. It gives the structure that Spark infers, but the types
 * that Weir does: Spark would read 00501 as a number, and round a long id.
 */
final class XmlShape implements TextReader.Findings<XmlShape> {
  /** Attributes, child elements, and the element's own text under the value tag. */
  private final Map<String, XmlShape> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final ColumnSurvey values = new ColumnSurvey();
  private boolean repeats;

  /** The name as it was first written, and where. */
  private final String name;

  private final Place place;

  /** How many elements of this kind were seen, and in which of its parent's this was last. */
  private long seen;

  private long lastParent;

  private XmlShape(String name, Place place) {
    this.name = name;
    this.place = place;
  }

  /** Takes the rows of one file into a shape. */
  static final class Surveyor {
    private final XmlRows rows;
    private final XmlOptions options;
    private final ColumnSurvey.Surveyor surveyor;
    private final Cells cell = new Cells();

    Surveyor(XmlRows rows, Conventions conventions) {
      this.rows = rows;
      this.options = rows.options();
      this.surveyor = new ColumnSurvey.Surveyor(conventions, rows::place);
    }

    XmlShape ofAllRows() {
      XmlShape row = new XmlShape(options.rowTag(), rows.place());
      while (rows.skipToNextRecord()) {
        noteElement(rows.nextEvent().asStartElement(), row);
      }
      return row;
    }

    private void noteElement(StartElement start, XmlShape shape) {
      shape.seen++;
      if (!options.excludeAttributeFlag()) {
        start
            .getAttributes()
            .forEachRemaining((Attribute attribute) ->
                noteText(
                    attribute.getValue(),
                    shape.part(
                        options.attributePrefix() + rows.nameOf(attribute.getName()), rows)));
      }
      for (XMLEvent event = rows.nextEvent(); !event.isEndElement(); event = rows.nextEvent()) {
        if (event.isStartElement()) {
          noteElement(
              event.asStartElement(),
              shape.part(rows.nameOf(event.asStartElement().getName()), rows));
        } else if (event.isCharacters() && !event.asCharacters().isWhiteSpace()) {
          noteText(event.asCharacters().getData(), shape.part(options.valueTag(), rows));
        }
      }
    }

    private void noteText(String text, XmlShape shape) {
      cell.clear();
      cell.add(options.inferSchema() ? text.strip() : "", Cells.Kind.WRITTEN);
      surveyor.note(cell, 0, shape.values);
    }
  }

  private XmlShape part(String written, XmlRows rows) {
    XmlShape part = parts.computeIfAbsent(written, absent -> new XmlShape(written, rows.place()));
    if (!part.name.equals(written)) {
      throw part.clashWith(written, rows.place());
    }
    part.repeats |= part.lastParent == seen;
    part.lastParent = seen;
    return part;
  }

  private BadDataException clashWith(String other, Place where) {
    return where.bad(
        "the names %s and %s differ only in letter case, and would be mixed in one column"
            .formatted(name, other),
        "if they mean the same, the option schema reads both into one; if not, rename one");
  }

  @Override
  public XmlShape merge(XmlShape later) {
    if (!name.equals(later.name)) {
      throw clashWith(later.name, later.place);
    }
    later.parts.forEach((written, shape) -> parts.merge(written, shape, XmlShape::merge));
    values.merge(later.values);
    repeats |= later.repeats;
    return this;
  }

  /** Returns the parts, sorted by name. */
  StructType struct(String valueTag, Conventions conventions) {
    return DataTypes.createStructType(
        parts.entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(part ->
                DataTypes.createStructField(
                    part.getKey(), part.getValue().type(valueTag, conventions), true))
            .toList());
  }

  private DataType type(String valueTag, Conventions conventions) {
    XmlShape text = parts.isEmpty() ? this : parts.size() == 1 ? parts.get(valueTag) : null;
    DataType one =
        text != null && (parts.isEmpty() || !text.repeats)
            ? text.values.standardType(name, conventions)
            : struct(valueTag, conventions);
    return repeats ? DataTypes.createArrayType(one) : one;
  }
}
