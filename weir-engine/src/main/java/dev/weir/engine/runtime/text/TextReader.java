package dev.weir.engine.runtime.text;

import com.google.common.collect.Iterators;
import dev.weir.engine.runtime.Scala;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.types.StructType;

/** Reads a text format, set up with one load's options. Files and variables share it. */
public interface TextReader extends Serializable {
  /** What was found in some records, from which their columns' types follow. */
  interface Findings<T extends Findings<T>> extends Serializable {
    /** Adds the findings of later records, and returns the whole. */
    T merge(T later);
  }

  /** Looks at every record of one input. */
  interface Survey<T extends Findings<T>> extends Serializable {
    T of(TextInput input);
  }

  /** The inputs of one load. */
  interface Inputs {
    List<TextInput> whole();

    /** Surveys every input, in parallel where it can, and merges the findings. */
    <T extends Findings<T>> T survey(Survey<T> survey);
  }

  /** Tells whether {@link #read} can be given a range of a file. */
  boolean readsRanges();

  StructType inferSchema(Inputs inputs);

  /** Returns the required columns of each record. A row holds until the next is taken. */
  Iterator<InternalRow> read(TextInput input, StructType schema, StructType required);

  /** Returns the one input of a variable's text. */
  static Inputs only(TextInput input) {
    return new Inputs() {
      @Override
      public List<TextInput> whole() {
        return List.of(input);
      }

      @Override
      public <T extends Findings<T>> T survey(Survey<T> survey) {
        return survey.of(input);
      }
    };
  }

  /** Returns only the required columns of rows that have all. */
  static Iterator<InternalRow> narrowed(
      Iterator<InternalRow> rows, StructType schema, StructType required) {
    ProjectingInternalRow wanted =
        new ProjectingInternalRow(
            required,
            Scala.<Object>seq(Stream.of(required.fieldNames()).map(schema::fieldIndex).toList())
                .toIndexedSeq());
    return Iterators.transform(
        rows,
        row -> {
          wanted.project(row);
          return wanted;
        });
  }
}
