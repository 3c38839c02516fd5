package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.catalyst.lift.terms.Texts;
import dev.weir.engine.runtime.types.Atom;
import java.util.List;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Text that is put together: by {@code +}, in either form that compilers give it, or by hand. */
final class Concatenation {
  private static final String CONTENT = "content";
  private static final char ARGUMENT = '\1';
  private static final char CONSTANT = '\2';

  private Concatenation() {}

  static Term of(Route route, Term left, Term right) {
    // Two malformed ends might join into a character.
    TextMethods.requireValid(route, left);
    TextMethods.requireValid(route, right);
    return Texts.concat(left, right);
  }

  static Value byRecipe(Route route, InvokeDynamicInsnNode site, List<Value> arguments) {
    Type[] types = Type.getArgumentTypes(site.desc);
    Term text = Texts.constant("");
    StringBuilder literal = new StringBuilder();
    int argument = 0;
    int constant = 1;
    String recipe = (String) site.bsmArgs[0];
    for (int index = 0; index < recipe.length(); index++) {
      char next = recipe.charAt(index);
      if (next == ARGUMENT) {
        text = Texts.concat(text, Texts.constant(literal.toString()));
        text = Texts.concat(text, textOf(route, arguments.get(argument), types[argument]));
        argument++;
        literal.setLength(0);
      } else {
        literal.append(next == CONSTANT ? site.bsmArgs[constant++] : next);
      }
    }
    return Value.text(Texts.concat(text, Texts.constant(literal.toString())));
  }

  static @Nullable Value onBuilder(KnownCall call) {
    Route route = call.route();
    Instance builder = (Instance) call.argument(0);
    if (call.form().matches("append\\(([ZCIJFD]|(Object|String|CharSequence);)\\)")) {
      Term added = textOf(route, call.argument(1), call.lastParameter());
      route.write(
          builder, CONTENT, Value.text(of(route, route.read(builder, CONTENT).term(), added)));
      return builder;
    }
    return switch (call.form()) {
      case "<init>(I)" -> {
        route.throwsIf(Comparisons.less(call.term(1), Term.constant(0)));
        yield route.write(builder, CONTENT, Value.text(Texts.constant("")));
      }
      case "<init>()" -> route.write(builder, CONTENT, Value.text(Texts.constant("")));
      case "<init>(String;)" -> route.write(builder, CONTENT, Value.text(call.term(1)));
      case "toString()" -> route.read(builder, CONTENT);
      default -> null;
    };
  }

  /** Returns what {@link String#valueOf} gives for a value that is declared with this type. */
  static Term textOf(Route route, Value value, Type declared) {
    Atom atom =
        switch (declared.getSort()) {
          case Type.BOOLEAN -> Atom.BOOLEAN;
          case Type.CHAR -> Atom.CHAR;
          default -> Atom.DOUBLE;
        };
    return textOf(
        route, value instanceof Value.Plain plain ? new Value.Boxed(atom, plain.term()) : value);
  }

  static Term textOf(Route route, Value value) {
    return route.each(value, (on, one) -> Value.text(textOfOne(on, one))).term();
  }

  private static Term textOfOne(Route route, Value value) {
    if (value.equals(Null.VALUE)) {
      return Texts.constant("null");
    }
    if (value instanceof Value.Boxed boxed) {
      Term term = boxed.term();
      if (boxed.atom() == Atom.STRING) {
        TextMethods.requireValid(route, term);
        return term;
      }
      if (boxed.atom() == Atom.CHAR) {
        return TextMethods.character(route, term);
      }
      if (term.type() instanceof NumericType) {
        return Arithmetic.cast(
            boxed.atom() == Atom.BOOLEAN ? Logic.isSet(term) : term, DataTypes.StringType);
      }
    }
    throw new Refusal("it turns a " + value.type().getSimpleName() + " into text");
  }
}
