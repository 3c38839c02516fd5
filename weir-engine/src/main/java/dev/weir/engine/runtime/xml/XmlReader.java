package dev.weir.engine.runtime.xml;

import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.grid.Complaint;
import dev.weir.engine.runtime.grid.Conventions;
import dev.weir.engine.runtime.text.ReadOptions;
import dev.weir.engine.runtime.text.TextInput;
import dev.weir.engine.runtime.text.TextReader;
import java.util.Iterator;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.xml.StaxXmlParser;
import org.apache.spark.sql.catalyst.xml.XmlOptions;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Reads XML with Spark's parser, strictly, and with Weir's types and conversions. */
record XmlReader(ReadOptions options) implements TextReader {
  private XmlOptions spark() {
    return new XmlOptions(options.forSpark(), options.timeZone(), options.corruptColumn(), false);
  }

  @Override
  public boolean readsRanges() {
    return false;
  }

  @Override
  public StructType inferSchema(Inputs inputs) {
    StructType columns =
        inputs.survey(this::survey).struct(spark().valueTag(), new Conventions(options));
    if (columns.isEmpty()) {
      for (TextInput input : inputs.whole()) {
        XmlRows rows = new XmlRows(input, options, spark());
        rows.skipToNextRecord();
        rows.close();
        if (rows.missesItsContent()) {
          throw rows.noRows();
        }
      }
    }
    return columns;
  }

  private XmlShape survey(TextInput input) {
    XmlRows rows = new XmlRows(input, options, spark());
    try {
      return new XmlShape.Surveyor(rows, new Conventions(options)).ofAllRows();
    } finally {
      rows.close();
    }
  }

  @Override
  public Iterator<InternalRow> read(TextInput input, StructType schema, StructType required) {
    // Which rows are dropped must not depend on which columns a query uses.
    boolean needsWholeRows = options.dropsMalformed() || options.diverts();
    Iterator<InternalRow> rows = new Records(input, needsWholeRows ? schema : required);
    return needsWholeRows ? TextReader.narrowed(rows, schema, required) : rows;
  }

  private final class Records extends AbstractIterator<InternalRow> {
    private final TextInput input;
    private final XmlRows rows;
    private final StaxXmlParser parser;
    private final XmlValues values;
    private final Repeats repeats;

    Records(TextInput input, StructType columns) {
      this.input = input;
      this.rows = new XmlRows(input, options, spark());
      this.parser = new StaxXmlParser((StructType) XmlValues.asText(columns), rows.options());
      this.values = new XmlValues(columns, new Conventions(options));
      this.repeats = new Repeats(columns, rows.options());
      rows.watchedBy(repeats::note);
    }

    @Override
    protected @Nullable InternalRow computeNext() {
      while (rows.skipToNextRecord()) {
        InternalRow parsed = parse();
        InternalRow row = values.convert(parsed);
        Optional<Complaint> misfit = values.misfit().or(repeats::misfit);
        if (misfit.isPresent() && options.isStrict()) {
          input.reject(misfit.get().at(rows.place()), parsed.toString());
        } else if (misfit.isEmpty() || !options.dropsMalformed()) {
          return row;
        }
      }
      return endOfData();
    }

    /** After a failure Spark's parser may stand anywhere in the row, so no mode can go on. */
    private InternalRow parse() {
      try {
        return parser.doParseColumnOptimized(rows, () -> UTF8String.EMPTY_UTF8).get();
      } catch (Exception misshapen) { // Scala throws checked exceptions without declaring them.
        rows.requireSound();
        throw rows.place()
            .bad(
                "the elements of this row are not nested as the schema says",
                "without the option schema, the structure is found from the file");
      }
    }
  }
}
