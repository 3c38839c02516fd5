package dev.weir.engine.runtime.aggregate;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/** Numbers the distinct keys that it sees, from zero up. */
public interface GroupKeys {
  static GroupKeys of(List<DataType> types) {
    return LongKeys.canHold(types) ? new LongKeys(types) : new RowKeys(types);
  }

  /**
   * Returns the number of the key in the row's first columns: the next unused one, if it is new.
   */
  int groupOf(InternalRow row);

  /** Returns a group's key, which holds until the next call. */
  InternalRow keyOf(int group);

  long bytes();
}
