package dev.weir.engine.runtime.text;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Reads a text format, set up with one load's options. Files and variables share it. */
public interface TextReader extends Serializable {
  /** Finds the shape of the records in one input. */
  interface Survey extends Serializable {
    Shape of(TextInput input);
  }

  /** The inputs of one load. */
  interface Inputs {
    List<TextInput> whole();

    /** Surveys every input, in parallel where it can, and merges the shapes. */
    Shape survey(Survey survey);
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
      public Shape survey(Survey survey) {
        return survey.of(input);
      }
    };
  }
}
