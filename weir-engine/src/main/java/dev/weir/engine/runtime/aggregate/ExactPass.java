package dev.weir.engine.runtime.aggregate;

import com.google.common.collect.AbstractIterator;
import dev.weir.engine.runtime.Rows;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates after a shuffle, giving each group once. When memory runs out, the states so far and
 * all further rows go to files by the hash of their keys, and each file is then aggregated in turn.
 * A state is restored rather than merged, and rows keep their order, so no {@code merge} is needed.
 */
public final class ExactPass extends AbstractIterator<InternalRow> {
  private static final int FILES_PER_SPILL = 32;

  /** Beyond this, what is left is a few huge groups, which no further split would help. */
  private static final int DEEPEST_SPLIT = 5;

  private record Portion(
      Iterator<? extends InternalRow> states, Iterator<? extends InternalRow> rows, int depth) {}

  private final Phase phase;
  private final List<DataType> inputTypes;
  private final GroupTable table;
  private final Deque<Portion> pending = new ArrayDeque<>();
  private int next;

  public ExactPass(Phase phase, List<DataType> inputTypes, Iterator<InternalRow> input) {
    this.phase = phase;
    this.inputTypes = inputTypes;
    this.table = new GroupTable(phase);
    pending.push(new Portion(Collections.emptyIterator(), input, 0));
  }

  @Override
  protected @Nullable InternalRow computeNext() {
    while (next == table.size()) {
      table.clear();
      next = 0;
      if (pending.isEmpty()) {
        return endOfData();
      }
      aggregate(pending.pop());
    }
    return table.output(next++);
  }

  private void aggregate(Portion portion) {
    portion.states.forEachRemaining(table::restore);
    while (portion.rows.hasNext()) {
      if (table.addBatch(portion.rows) && table.size() > 1 && portion.depth < DEEPEST_SPLIT) {
        split(portion);
        return;
      }
    }
    table.endInput();
  }

  private void split(Portion portion) {
    UnsafeProjection keys = Rows.projection(phase.keyTypes(), 0);
    UnsafeProjection rows = Rows.projection(inputTypes, 0);
    List<SpillFile> files = Stream.generate(SpillFile::new).limit(FILES_PER_SPILL).toList();
    Function<InternalRow, SpillFile> fileOf =
        row -> {
          UnsafeRow key = keys.apply(row);
          int hash =
              Murmur3_x86_32.hashUnsafeWords(
                  key.getBaseObject(), key.getBaseOffset(), key.getSizeInBytes(), portion.depth);
          return files.get(Math.floorMod(hash, FILES_PER_SPILL));
        };

    for (int group = 0; group < table.size(); group++) {
      UnsafeRow stored = table.stored(group);
      fileOf.apply(stored).write(stored);
    }
    table.clear();
    files.forEach(SpillFile::endSection);
    portion.rows.forEachRemaining(row -> fileOf.apply(row).write(rows.apply(row)));
    for (SpillFile file : files) {
      file.endWriting();
      pending.push(
          new Portion(
              file.nextSection(phase.storedTypes().size()),
              file.nextSection(inputTypes.size()),
              portion.depth + 1));
    }
  }
}
