package dev.weir.engine.runtime.aggregate;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;

/** Adds a batch of rows to the states of their groups. */
public interface RowAdder {
  void addAll(InternalRow[] rows, int[] groups, int count);

  /**
   * An adder that was generated for a list of calls. Its first reference is left for the task's
   * {@link Accumulators}.
   */
  record Generated(CodeAndComment code, List<Object> references) implements Serializable {
    RowAdder open(Accumulators accumulators) {
      Object[] own = references.toArray();
      own[0] = accumulators;
      return (RowAdder) CodeGenerator.compile(code)._1().generate(own);
    }
  }
}
