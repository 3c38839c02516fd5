package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Arithmetic;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import dev.weir.engine.runtime.types.Atom;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.objectweb.asm.Handle;

/** What a variable holds while a method runs on terms instead of values. */
public sealed interface Value
    permits Value.Plain, Value.Boxed, Null, Value.Either, Value.Lambda, Value.Unknown, Instance {

  /** A primitive. Anything smaller than an int is an int. */
  record Plain(Term term) implements Value {}

  /** An object that is nothing but its value, and is not null: a box, a string or a time. */
  record Boxed(Atom atom, Term term) implements Value {}

  /** One of two references. */
  record Either(Term condition, Value yes, Value no) implements Value {}

  /** A lambda, which gives its one method of this name and descriptor to an interface. */
  record Lambda(Class<?> type, String method, Handle body, List<Value> captured) implements Value {}

  /** A value that may be passed around, but not used. */
  record Unknown(Refusal why) implements Value {}

  static Value of(Term primitive) {
    return new Plain(Arithmetic.widened(primitive));
  }

  static Value text(Term text) {
    return new Boxed(Atom.STRING, text);
  }

  static Value orNull(Term isNull, Value present) {
    return isNull.isConstant()
        ? isNull.equals(Term.TRUE) ? Null.VALUE : present
        : new Either(isNull, Null.VALUE, present);
  }

  static Value choose(Term condition, Value yes, Value no) {
    if (condition.isConstant() || yes.equals(no)) {
      return condition.equals(Term.TRUE) ? yes : no;
    }
    if (yes instanceof Unknown || no instanceof Unknown) {
      return yes instanceof Unknown ? yes : no;
    }
    if (yes instanceof Plain first && no instanceof Plain second) {
      // Two branches may leave variables of their own in one slot.
      return first.term.is(second.term.type())
          ? new Plain(Logic.choose(condition, first.term, second.term))
          : Null.VALUE;
    }
    Value first = yes.present();
    Value second = no.present();
    Value present;
    if (first instanceof Boxed left && second instanceof Boxed right && left.atom == right.atom) {
      present = new Boxed(left.atom, Logic.choose(condition, left.term, right.term));
    } else if (first.equals(Null.VALUE) || second.equals(Null.VALUE) || first.equals(second)) {
      present = first.equals(Null.VALUE) ? second : first;
    } else {
      present = new Either(condition, first, second);
    }
    return orNull(Logic.choose(condition, yes.isNull(), no.isNull()), present);
  }

  /** Returns what it is where it is not null. */
  default Value present() {
    return this instanceof Either either && either.yes.equals(Null.VALUE) ? either.no : this;
  }

  private Term isNull() {
    return this instanceof Either either && either.yes.equals(Null.VALUE)
        ? either.condition
        : Term.constant(equals(Null.VALUE));
  }

  /** Computes a term from whichever reference it is. */
  default Term map(Function<Value, Term> compute) {
    if (this instanceof Unknown unknown) {
      throw unknown.why;
    }
    return this instanceof Either either
        ? Logic.choose(either.condition, either.yes.map(compute), either.no.map(compute))
        : compute.apply(this);
  }

  default Term test(Predicate<Value> test) {
    return map(value -> Term.constant(test.test(value)));
  }

  /** Returns the term of a primitive or of its box. */
  default Term term() {
    throw this instanceof Unknown unknown
        ? unknown.why
        : new Refusal("it uses an object that SQL has no form for");
  }

  /** Returns the class of a reference that is not null. */
  default Class<?> type() {
    if (this instanceof Boxed boxed) {
      return boxed.atom.jvmClass();
    }
    throw this instanceof Unknown unknown ? unknown.why : new Refusal("it uses an unknown object");
  }
}
