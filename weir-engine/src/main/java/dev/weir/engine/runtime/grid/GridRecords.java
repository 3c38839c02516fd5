package dev.weir.engine.runtime.grid;

import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.text.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Converts the wanted cells of each row to their columns' types. */
final class GridRecords extends AbstractIterator<InternalRow> {
  /** A column to convert, and where its value goes. */
  private record Target(CellReader reader, int place, InternalRow row, int ordinal) {}

  private final TableRows rows;
  private final boolean strict;
  private final boolean keepsMalformed;
  private final Target[] targets;
  private final int corruptOrdinal;
  private final InternalRow record;

  GridRecords(TableRows rows, List<StructField> columns, StructType required, ReadOptions options) {
    this.rows = rows;
    this.strict = options.isStrict();
    this.keepsMalformed = !strict && !options.dropsMalformed();
    this.record = new SpecificInternalRow(required);
    List<String> wanted = List.of(required.fieldNames());
    this.corruptOrdinal = wanted.indexOf(options.corruptColumn());
    Conventions conventions = new Conventions(options);
    InternalRow discarded = new GenericInternalRow(1);
    List<Target> found = new ArrayList<>();
    for (int column = 0; column < columns.size(); column++) {
      int ordinal = wanted.indexOf(columns.get(column).name());
      // Which rows are dropped must not depend on which columns a query uses.
      if (ordinal >= 0 || rows.needsWholeRows()) {
        found.add(
            new Target(
                CellReader.of(columns.get(column), conventions),
                rows.placeOf(column),
                ordinal >= 0 ? record : discarded,
                Math.max(0, ordinal)));
      } else {
        rows.ignore(column);
      }
    }
    this.targets = found.toArray(Target[]::new);
  }

  @Override
  protected @Nullable InternalRow computeNext() {
    for (Cells row = rows.next(); row != null; row = rows.next()) {
      boolean wellFormed = convert(row) && rows.isWellFormed();
      if (corruptOrdinal >= 0) {
        record.update(corruptOrdinal, wellFormed ? null : UTF8String.fromString(rows.text()));
      }
      if (wellFormed || keepsMalformed) {
        return record;
      }
    }
    return endOfData();
  }

  private boolean convert(Cells row) {
    boolean wellFormed = true;
    for (Target target : targets) {
      if (!target.reader.read(row, target.place, target.row, target.ordinal)) {
        if (strict) {
          rows.reject(target.reader.complaint(row, target.place));
          return false;
        }
        target.row.setNullAt(target.ordinal);
        wellFormed = false;
      }
    }
    return wellFormed;
  }
}
