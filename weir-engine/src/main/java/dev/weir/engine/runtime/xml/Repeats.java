package dev.weir.engine.runtime.xml;

import dev.weir.engine.runtime.grid.Complaint;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Optional;
import javax.xml.stream.events.XMLEvent;
import org.apache.spark.sql.catalyst.xml.StaxXmlParserUtils;
import org.apache.spark.sql.catalyst.xml.XmlOptions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Watches a row for an element that repeats where the schema has room for one. Spark keeps the
 * last.
 */
final class Repeats {
  /** An open element's type, and which of its fields have had an element. */
  private record Open(DataType type, BitSet seen) {}

  private static final Open UNWANTED = new Open(DataTypes.NullType, new BitSet());

  private final StructType columns;
  private final XmlOptions options;
  private final Deque<Open> open = new ArrayDeque<>();
  private @Nullable String repeated;

  Repeats(StructType columns, XmlOptions options) {
    this.columns = columns;
    this.options = options;
  }

  /** Takes every event of every row. */
  void note(XMLEvent event) {
    if (event.isEndElement()) {
      open.pop();
    } else if (event.isStartElement() && open.isEmpty()) {
      repeated = null;
      open.push(new Open(columns, new BitSet()));
    } else if (event.isStartElement()) {
      open.push(
          child(
              open.element(),
              StaxXmlParserUtils.getName(event.asStartElement().getName(), options)));
    }
  }

  private Open child(Open parent, String name) {
    if (!(parent.type instanceof StructType struct
        && struct.getFieldIndexCaseInsensitive(name).getOrElse(() -> null)
            instanceof Integer index)) {
      return UNWANTED;
    }
    DataType type = struct.fields()[index].dataType();
    if (parent.seen.get(index) && !(type instanceof ArrayType)) {
      repeated = name;
    }
    parent.seen.set(index);
    return new Open(type instanceof ArrayType array ? array.elementType() : type, new BitSet());
  }

  /** Returns what is wrong with the latest row. */
  Optional<Complaint> misfit() {
    return Optional.ofNullable(repeated)
        .map(name ->
            new Complaint(
                "the element <" + name + "> repeats in this row, and its column holds one value",
                "make the column an array in the option schema"));
  }
}
