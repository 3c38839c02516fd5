package dev.weir.engine.catalyst.calls;

import static dev.weir.engine.runtime.Scala.list;
import static dev.weir.engine.runtime.Scala.seq;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistryBase;
import org.apache.spark.sql.catalyst.analysis.TableFunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import scala.Function1;
import scala.collection.immutable.Seq;

/** The functions that one Spark session can call. */
public final class SessionFunctions {
  private final SparkSession spark;
  private final FunctionRegistry builtIns;

  public SessionFunctions(SparkSession spark, FunctionRegistry builtIns) {
    this.spark = spark;
    this.builtIns = builtIns;
  }

  public void addClasses(Map<String, byte[]> classes) {
    classes.forEach((name, bytes) -> spark.addArtifact(bytes, name.replace('.', '/') + ".class"));
  }

  public void register(String name, FunctionDefinition definition) {
    FunctionIdentifier function = new FunctionIdentifier(name);
    restore(function, tableFunctions(), TableFunctionRegistry.builtin());
    Function1<Seq<Expression>, Expression> call =
        arguments -> definition.resolve(new Call(name, list(arguments))).expression;
    functions().createOrReplaceTempFunction(name, call, "java_udf");
    if (definition.givesRows()) {
      tableFunctions()
          .registerFunction(
              function,
              new ExpressionInfo(TableCall.class.getName(), name),
              arguments -> rowsOf((Generator) call.apply(arguments)));
    }
  }

  private static LogicalPlan rowsOf(Generator call) {
    return new Generate(
        call, seq(List.of()), false, scala.Option.empty(), seq(List.of()), new OneRowRelation());
  }

  /** Drops a function. A built-in that it was hiding comes back. */
  public void drop(String name) {
    FunctionIdentifier function = new FunctionIdentifier(name);
    restore(function, functions(), builtIns);
    restore(function, tableFunctions(), TableFunctionRegistry.builtin());
  }

  private static <T> void restore(
      FunctionIdentifier name, FunctionRegistryBase<T> registry, FunctionRegistryBase<T> builtIns) {
    registry.dropFunction(name);
    if (builtIns.functionExists(name)) {
      registry.registerFunction(
          name, builtIns.lookupFunction(name).get(), builtIns.lookupFunctionBuilder(name).get());
    }
  }

  public List<String> names() {
    return list(functions().listFunction()).stream().map(FunctionIdentifier::funcName).toList();
  }

  /** Tells whether a name stands for a user's function. */
  public boolean isRegistered(String name) {
    FunctionIdentifier function = new FunctionIdentifier(name);
    return !functions().lookupFunction(function).equals(builtIns.lookupFunction(function));
  }

  /** Likewise for a table function. */
  public boolean givesRows(String name) {
    return tableFunctions()
        .lookupFunction(new FunctionIdentifier(name))
        .exists(info -> TableCall.class.getName().equals(info.getClassName()));
  }

  private FunctionRegistry functions() {
    return spark.sessionState().functionRegistry();
  }

  private TableFunctionRegistry tableFunctions() {
    return spark.sessionState().tableFunctionRegistry();
  }

  /**
   * The optimizer computes small tables itself, where there is no end of a task to close a function
   * at.
   */
  public void callOnlyInTasks() {
    if (!areCalledOnlyInTasks()) {
      spark
          .conf()
          .set(
              SQLConf.OPTIMIZER_EXCLUDED_RULES().key(),
              excludedRules() + "," + ConvertToLocalRelation.ruleName());
    }
  }

  public boolean areCalledOnlyInTasks() {
    return excludedRules().contains(ConvertToLocalRelation.ruleName());
  }

  private String excludedRules() {
    return spark.conf().get(SQLConf.OPTIMIZER_EXCLUDED_RULES().key(), "");
  }
}
